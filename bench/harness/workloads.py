"""The programs that are measured. To add one, extend WORKLOADS."""

import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import ROOT
from .sources import debian_source

PROGRAMS = ROOT / "bench/programs"


@dataclass(frozen=True)
class Program:
    """How to build and run a workload."""

    sources: Sequence[Path]
    # The arguments for a run that does the given multiple of the usual work.
    arguments: Callable[[int], list[str]] = lambda scale: [str(scale)]
    flags: Sequence[str] = ()
    libraries: Sequence[str] = ()
    exit_status: int = 0
    # Further arguments that make it print evidence of its work, at some cost.
    check_arguments: Sequence[str] = ()
    # Matches what differs in the output of two correct runs.
    noise: str = ""

    @property
    def is_cxx(self) -> bool:
        return any(source.suffix != ".c" for source in self.sources)


def write_if_changed(path: Path, text: str) -> None:
    """Leaves the time stamp alone otherwise, so that nothing is rebuilt."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def lua(folder: Path) -> Program:
    sources = sorted((debian_source("lua5.4") / "src").glob("*.c"))
    write_if_changed(
        folder / "lua5.4-deb-multiarch.h", '#define DEB_HOST_MULTIARCH "any"\n'
    )
    return Program(
        sources=[source for source in sources if source.name != "luac.c"],
        arguments=lambda scale: [str(PROGRAMS / "trees.lua"), str(scale)],
        flags=["-w", "-DLUA_USE_POSIX", f"-I{folder}"],
        libraries=["-lm"],
    )


def sqlite(_: Path) -> Program:
    source = debian_source("sqlite3")
    if not (source / "sqlite3.c").exists():
        for step in (["./configure", "CC=gcc"], ["make", "sqlite3.c"]):
            subprocess.run(step, cwd=source, check=True, stdout=subprocess.DEVNULL)
    return Program(
        sources=[source / "sqlite3.c", source / "test/speedtest1.c"],
        arguments=lambda scale: ["--size", str(30 * scale), "--memdb"],
        flags=["-w", "-DSQLITE_OMIT_LOAD_EXTENSION", f"-I{source}"],
        libraries=["-lm"],
        check_arguments=["--verify"],
        noise=r" *\d+\.\d+s",
    )


def sat_problem() -> str:
    """A random 3-SAT problem at the hard ratio, the same on every run."""
    variables, clauses, state = 230, 990, 7

    def random() -> int:
        nonlocal state
        state = state * 48271 % 2147483647
        return state

    def literal() -> int:
        return (random() % variables + 1) * (1 if random() % 2 else -1)

    lines = [f"{literal()} {literal()} {literal()} 0\n" for _ in range(clauses)]
    return f"p cnf {variables} {clauses}\n" + "".join(lines)


def minisat(folder: Path) -> Program:
    source = debian_source("minisat2")
    units = ["core/Main", "core/Solver", "utils/Options", "utils/System"]
    write_if_changed(folder / "problem.cnf", sat_problem())
    return Program(
        sources=[source / f"minisat/{unit}.cc" for unit in units],
        arguments=lambda _: ["-verb=0", str(folder / "problem.cnf")],
        flags=["-w", "-std=gnu++98", "-DNDEBUG", f"-I{source}"],
        libraries=["-lz"],
        exit_status=20,  # Unsatisfiable.
        check_arguments=["-verb=1"],
        noise=r"\(.*/sec\)|.*(time|Memory used).*\n",
    )


def own_program(name: str, *flags: str) -> Callable[[Path], Program]:
    return lambda _: Program(sources=[PROGRAMS / name], flags=flags)


# Each function gets a folder for the files that it generates.
WORKLOADS: dict[str, Callable[[Path], Program]] = {
    "lua": lua,
    "sqlite": sqlite,
    "minisat": minisat,
    "json": own_program("json.cpp"),
    "numeric": own_program("numeric.c"),
    "server": own_program("server.cpp", "-pthread"),
    "interleaved": own_program("interleaved.cpp"),
}

# The ones that the overhead of profiling is judged on.
DEFAULT_WORKLOADS = ["lua", "sqlite", "minisat", "json", "numeric", "server"]
