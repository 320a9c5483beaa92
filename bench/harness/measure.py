"""Runs the variants of a workload in turn, and checks that they agree."""

import difflib
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import BenchError
from .variants import BASELINE, Variant
from .workloads import Program


@dataclass(frozen=True)
class Subject:
    """One variant of a workload, built."""

    variant: Variant
    executable: Path


@dataclass(frozen=True)
class Sample:
    seconds: float
    # Of the largest process, where a launcher starts several.
    peak_kib: int


def run_once(
    program: Program, subject: Subject, arguments: Sequence[str]
) -> tuple[Sample, str]:
    """Returns the cost of a run, and its output without the noise."""
    variant = subject.variant
    command = [*variant.launcher, str(subject.executable), *arguments]
    with tempfile.TemporaryDirectory() as scratch:
        # A direct child would inherit this interpreter's peak memory.
        peak = Path(scratch, "peak")
        start = time.perf_counter()
        run = subprocess.run(
            ["time", "--quiet", "--format=%M", f"--output={peak}", *command],
            cwd=scratch,
            env={**os.environ, **variant.environment},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        sample = Sample(time.perf_counter() - start, int(peak.read_text()))
        if run.returncode != program.exit_status:
            raise BenchError(
                f"{' '.join(command)} exited with {run.returncode}, "
                f"not {program.exit_status}:\n{run.stderr}"
            )
        if variant.profile and not any(Path(scratch).glob(variant.profile)):
            raise BenchError(f"{' '.join(command)} wrote no profile:\n{run.stderr}")
    return sample, re.sub(program.noise, "", re.sub(variant.noise, "", run.stdout))


def run_round(
    program: Program, subjects: Mapping[str, Subject], arguments: Sequence[str]
) -> dict[str, Sample]:
    runs = {name: run_once(program, subjects[name], arguments) for name in subjects}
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
    program: Program, subjects: Mapping[str, Subject], rounds: int, scale: int
) -> dict[str, list[Sample]]:
    """Interleaves the variants, so that a busy spell slows them all alike."""
    arguments = program.arguments(scale)
    # This round also warms the caches.
    run_round(program, subjects, [*arguments, *program.check_arguments])

    samples: dict[str, list[Sample]] = {name: [] for name in subjects}
    order = list(subjects.items())
    for _ in range(rounds):
        for name, sample in run_round(program, dict(order), arguments).items():
            samples[name].append(sample)
        order.append(order.pop(0))
    return samples
