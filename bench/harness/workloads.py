"""The programs that are measured. To add one, extend WORKLOADS."""

import subprocess
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from . import applications, inputs
from .program import PROGRAMS, Program, write_if_changed
from .sources import debian_source


def lua(folder: Path) -> Program:
    sources = sorted((debian_source("lua5.4") / "src").glob("*.c"))
    write_if_changed(
        folder / "lua5.4-deb-multiarch.h", '#define DEB_HOST_MULTIARCH "any"\n'
    )
    return Program(
        sources=[source for source in sources if source.name != "luac.c"],
        training_arguments=[str(PROGRAMS / "chains.lua")],
        arguments=lambda scale: [str(PROGRAMS / "trees.lua"), str(scale)],
        flags=["-w", "-DLUA_USE_POSIX", f"-I{folder}"],
        libraries=["-lm"],
    )


def lua_service(folder: Path) -> Program:
    script = str(PROGRAMS / "shop.lua")
    return replace(
        lua(folder),
        training_arguments=[script, "1", "50000", "25"],
        arguments=lambda scale: [script, "2", str(110000 * scale), "15"],
    )


def sqlite(_: Path) -> Program:
    source = debian_source("sqlite3")
    if not (source / "sqlite3.c").exists():
        for step in (["./configure", "CC=gcc"], ["make", "sqlite3.c"]):
            subprocess.run(step, cwd=source, check=True, stdout=subprocess.DEVNULL)
    return Program(
        sources=[source / "sqlite3.c", source / "test/speedtest1.c"],
        training_arguments=["--size", "5", "--memdb", "--testset", "orm,cte,fp"],
        arguments=lambda scale: ["--size", str(30 * scale), "--memdb"],
        flags=["-w", "-DSQLITE_OMIT_LOAD_EXTENSION", f"-I{source}"],
        libraries=["-lm"],
        check_arguments=["--verify"],
        noise=r" *\d+\.\d+s",
    )


def minisat(folder: Path) -> Program:
    source = debian_source("minisat2")
    units = ["core/Main", "core/Solver", "utils/Options", "utils/System"]
    training = write_if_changed(
        folder / "training.cnf", inputs.sat_problem(3, variables=220, clauses=1020)
    )
    measured = write_if_changed(
        folder / "problem.cnf", inputs.sat_problem(7, variables=230, clauses=990)
    )
    return Program(
        sources=[source / f"minisat/{unit}.cc" for unit in units],
        training_arguments=["-verb=0", training],
        arguments=lambda _: ["-verb=0", measured],
        flags=["-w", "-std=gnu++98", "-DNDEBUG", f"-I{source}"],
        libraries=["-lz"],
        exit_status=20,  # Unsatisfiable.
        check_arguments=["-verb=1"],
        noise=r"\(.*/sec\)|.*(time|Memory used).*\n",
    )


def own_program(name: str, training: str, *flags: str) -> Callable[[Path], Program]:
    """Each program's `main` says what its arguments mean."""
    return lambda _: Program([PROGRAMS / name], training.split(), flags=flags)


# Each function gets a folder for the files that it generates.
WORKLOADS: dict[str, Callable[[Path], Program]] = {
    "lua": lua,
    "sqlite": sqlite,
    "minisat": minisat,
    "json": own_program("json.cpp", "1 3000 500000"),
    "numeric": own_program("numeric.c", "1 30 77"),
    "server": own_program("server.cpp", "1 3 100000 50", "-pthread"),
    "interleaved": own_program("interleaved.cpp", "1 6000 12 20"),
    "recursive": own_program("recursive.c", "1 7"),
    "gawk": applications.gawk,
    "xmllint": applications.xmllint,
    "mujs": applications.mujs,
    "yaml-cpp": applications.yaml_cpp,
    "cppcheck": applications.cppcheck,
    "xalan": applications.xalan,
    "redis": applications.redis,
    "lua-service": lua_service,
}

# Hints are judged on the real programs, which are other people's.
SYNTHETIC = ["json", "numeric", "server", "interleaved", "recursive"]
REAL = [name for name in WORKLOADS if name not in SYNTHETIC]

# The overhead of profiling is judged on the mean of the typical ones, and on each of
# those whose stacks seldom repeat.
TYPICAL = ["lua", "sqlite", "minisat", "json", "numeric", "server"]
MANY_STACKS = ["recursive", "cppcheck"]
DEFAULT_WORKLOADS = [*TYPICAL, *MANY_STACKS]
