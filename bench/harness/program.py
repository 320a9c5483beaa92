"""What the harness needs to know about a workload."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import ROOT

PROGRAMS = ROOT / "bench/programs"


@dataclass(frozen=True)
class Program:
    """How to build and run a workload."""

    sources: Sequence[Path]
    # The arguments of the run that hints are taken from. It is never measured.
    training_arguments: Sequence[str]
    # The arguments for a run that does the given multiple of the usual work.
    arguments: Callable[[int], list[str]] = lambda scale: [str(scale)]
    flags: Sequence[str] = ()
    libraries: Sequence[str] = ()
    exit_status: int = 0
    # Further arguments that make it print evidence of its work, at some cost.
    check_arguments: Sequence[str] = ()
    # Matches what differs in the output of two correct runs.
    noise: str = ""
    # For a server, the program that starts it and sends it requests. That takes
    # the arguments, then `--` and the server's command. It is never profiled.
    client: "Program | None" = None

    @property
    def is_cxx(self) -> bool:
        return any(source.suffix != ".c" for source in self.sources)


def command_line(
    program: Sequence[str], arguments: Sequence[str], client: Path | None
) -> list[str]:
    if client:
        return [str(client), *arguments, "--", *program]
    return [*program, *arguments]


def write_if_changed(path: Path, text: str) -> str:
    """Returns the path. An unchanged file keeps its time, so nothing is rebuilt."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return str(path)
