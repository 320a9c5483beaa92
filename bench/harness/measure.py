"""Runs the variants of a workload in turn, and checks that they agree."""

import difflib
import os
import re
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import BenchError
from .program import Program, command_line
from .variants import BASELINE, Variant

# What a workload may print on stderr once its start-up is over.
STEADY_MEMORY = re.compile(r"steady resident KiB: (\d+)")
# What it may print there if it times a part of itself.
OWN_TIME = re.compile(r"own seconds: ([\d.]+)")


@dataclass(frozen=True)
class Subject:
    """One variant of a workload, built."""

    variant: Variant
    executable: Path
    client: Path | None = None


@dataclass(frozen=True)
class Sample:
    seconds: float
    # Of the largest process, where a launcher starts several.
    peak_kib: int
    steady_kib: int | None
    own_seconds: float | None


# By workload, then by variant, in the order of the rounds.
Samples = Mapping[str, Mapping[str, Sequence[Sample]]]
Clock = Callable[[], float]


def children_cpu_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


CLOCKS: dict[str, Clock] = {"wall": time.perf_counter, "cpu": children_cpu_time}


def run_timed(
    command: Sequence[str], folder: str, environment: Mapping[str, str], clock: Clock
) -> tuple[Sample, subprocess.CompletedProcess[str]]:
    # A direct child would inherit this interpreter's peak memory.
    peak = Path(folder, "peak")
    start = clock()
    run = subprocess.run(
        ["time", "--quiet", "--format=%M", f"--output={peak}", *command],
        cwd=folder,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    seconds = clock() - start
    steady = STEADY_MEMORY.search(run.stderr)
    steady_kib = int(steady[1]) if steady else None
    own = OWN_TIME.search(run.stderr)
    own_seconds = float(own[1]) if own else None
    return Sample(seconds, int(peak.read_text()), steady_kib, own_seconds), run


def time_command(command: Sequence[str], clock: Clock) -> Sample:
    """For a tool, which must succeed."""
    with tempfile.TemporaryDirectory() as scratch:
        sample, run = run_timed(command, scratch, {}, clock)
    if run.returncode != 0:
        raise BenchError(f"{command[0]} exited with {run.returncode}:\n{run.stderr}")
    return sample


def run_once(
    program: Program, subject: Subject, arguments: Sequence[str], clock: Clock
) -> tuple[Sample, str]:
    """Returns the cost of a run, and its output without the noise."""
    variant = subject.variant
    launch = [*variant.launcher, str(subject.executable)]
    command = command_line(launch, arguments, subject.client)
    with tempfile.TemporaryDirectory() as scratch:
        sample, run = run_timed(command, scratch, variant.environment, clock)
        if run.returncode != program.exit_status:
            raise BenchError(
                f"{' '.join(command)} exited with {run.returncode}, "
                f"not {program.exit_status}:\n{run.stderr}"
            )
        # The loader would carry on with glibc's allocator.
        if "cannot be preloaded" in run.stderr:
            raise BenchError(run.stderr)
        if variant.profile and not any(Path(scratch).glob(variant.profile)):
            raise BenchError(f"{' '.join(command)} wrote no profile:\n{run.stderr}")
    return sample, re.sub(program.noise, "", re.sub(variant.noise, "", run.stdout))


def run_round(
    program: Program,
    subjects: Mapping[str, Subject],
    arguments: Sequence[str],
    clock: Clock,
) -> dict[str, Sample]:
    runs = {
        name: run_once(program, subject, arguments, clock)
        for name, subject in subjects.items()
    }
    expected = runs[BASELINE][1].splitlines()
    for name, (_, output) in runs.items():
        changes = difflib.unified_diff(
            expected, output.splitlines(), BASELINE, name, lineterm=""
        )
        if diff := "\n".join(changes):
            executable = subjects[name].executable
            raise BenchError(f"the output of {executable} changed:\n{diff}")
    return {name: sample for name, (sample, _) in runs.items()}


def measure(
    program: Program,
    subjects: Mapping[str, Subject],
    rounds: int,
    scale: int,
    clock: Clock,
    enough: Callable[[Mapping[str, Sequence[Sample]]], bool] = lambda _: False,
) -> dict[str, list[Sample]]:
    """Interleaves the variants, so that a busy spell slows them all alike.

    Stops before the last of the rounds once the samples are `enough`.
    """
    arguments = program.arguments(scale)
    # This round also warms the caches.
    run_round(program, subjects, [*arguments, *program.check_arguments], clock)

    samples: dict[str, list[Sample]] = {name: [] for name in subjects}
    order = list(subjects.items())
    for _ in range(rounds):
        for name, sample in run_round(program, dict(order), arguments, clock).items():
            samples[name].append(sample)
        if enough(samples):
            break
        order.append(order.pop(0))
    return samples


def code_bytes(executable: Path) -> int:
    """The size of the machine code, without data or shared libraries."""
    listing = subprocess.check_output(["size", "-A", executable], text=True)
    return sum(map(int, re.findall(r"(?m)^\.text\S*\s+(\d+)", listing)))
