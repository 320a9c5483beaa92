"""Holds the estimates and classes of sampled mode against exact mode."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import BenchError
from .builder import Builder
from .program import Program, command_line
from .tables import document, markdown
from .variants import PROFILED, SAMPLED

# Sampled runs are repeated until they have taken this long, and then merged.
SECONDS = 10
LEAST_AGREEMENT = 0.95

Context = Mapping[str, Any]
# By stack.
Profile = Mapping[str, Context]


@dataclass(frozen=True)
class Agreement:
    # Shares of the exact profile's bytes.
    same_hotness: float
    same_longevity: float
    # Those with a class in both profiles, but not the same one.
    contradicted: float
    # Ratios of the estimated totals to the exact ones.
    bytes: float
    accesses: float


def compare(exact: Profile, sampled: Profile, runs: int) -> Agreement:
    """`sampled` is the sum of so many runs, and `exact` is of one."""

    def total(profile: Profile, key: str) -> int:
        return sum(context[key]["total"] for context in profile.values())

    same = {"hotness": 0, "longevity": 0}
    contradicted = 0
    for stack, context in exact.items():
        pairs = {
            axis: (context[axis], sampled.get(stack, {}).get(axis, "unknown"))
            for axis in same
        }
        for axis, (truth, estimate) in pairs.items():
            same[axis] += context["size"]["total"] * (truth == estimate)
        if any(a != b and "unknown" not in (a, b) for a, b in pairs.values()):
            contradicted += context["size"]["total"]
    size = total(exact, "size")
    return Agreement(
        same["hotness"] / size,
        same["longevity"] / size,
        contradicted / size,
        total(sampled, "size") / runs / size,
        total(sampled, "accesses") / runs / total(exact, "accesses"),
    )


def profile_of(
    command: list[str], status: int, seconds: float, tool: Path
) -> tuple[Profile, int]:
    """Runs the command at least once. Also returns how often."""
    with tempfile.TemporaryDirectory() as scratch:
        options = f"{os.environ.get('HEAPPROF_OPTIONS', '')}:output={scratch}/raw/"
        environment = {**os.environ, "HEAPPROF_OPTIONS": options}
        end = time.monotonic() + seconds
        runs = 0
        while runs == 0 or time.monotonic() < end:
            run = subprocess.run(
                command, cwd=scratch, env=environment, capture_output=True
            )
            if run.returncode != status:
                raise BenchError(f"{command[0]} exited with {run.returncode}")
            runs += 1
        report = subprocess.check_output(
            [tool, "show", "--format=json", f"{scratch}/raw"]
        )
    return {
        json.dumps(context["stack"]): context
        for context in json.loads(report)["contexts"]
    }, runs


def report(builder: Builder, programs: Mapping[str, Program], scale: int) -> str:
    commands = {
        (name, build.name): command_line(
            [str(builder.add(name, program, build))],
            program.arguments(scale),
            builder.add_client(name, program),
        )
        for name, program in programs.items()
        for build in (PROFILED, SAMPLED)
    }
    builder.run()

    tool = builder.prefix / "bin/profdata-heap"
    rows = [["", "Same hotness", "Same longevity", "Contradicted", "Bytes", "Accesses"]]
    verdicts = []
    for name, program in programs.items():
        status = program.exit_status
        exact, _ = profile_of(commands[name, PROFILED.name], status, 0, tool)
        sampled, runs = profile_of(commands[name, SAMPLED.name], status, SECONDS, tool)
        found = compare(exact, sampled, runs)
        shares = (found.same_hotness, found.same_longevity, found.contradicted)
        ratios = (found.bytes, found.accesses)
        rows.append(
            [name, *(f"{x:.1%}" for x in shares), *(f"{x:.3f}x" for x in ratios)]
        )
        least = min(found.same_hotness, found.same_longevity)
        claim = f"{name}: {least:.1%} of the bytes agree >= {LEAST_AGREEMENT:.0%}"
        verdicts.append((least >= LEAST_AGREEMENT, claim))
    return document([markdown(rows)], verdicts)
