"""Takes programs through the whole loop on AArch64, and counts instructions.

It runs within scripts/emulate. Times would say nothing there.
"""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import Any

from . import BenchError
from .builder import Builder
from .program import PROGRAMS, Program
from .tables import document, markdown
from .variants import BASELINE, VARIANTS, Variant

WORKLOADS = ["lua", "sqlite"]
PROFILERS = ["heapprof", "heapprof-atomic", "sampled", "detail", "record"]


def crossed(program: Program) -> Program:
    return replace(program, flags=[*program.flags, "--target=aarch64-linux-gnu"])


def count_instructions(command: Sequence[str]) -> int:
    """Those of the median step, which leaves out the work that is done by time."""
    # qemu logs a line for each instruction, which ends in its function's name.
    settings = {
        "QEMU_ONE_INSN_PER_TB": "1",
        "QEMU_LOG": "exec,nochain",
        "HEAPPROF_OPTIONS": "dump_at_exit=0:resident_timeline=0",
    }
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, env=os.environ | settings
    ) as run:
        assert run.stderr
        marks = [n for n, line in enumerate(run.stderr) if line.endswith(b" mark\n")]
    if run.returncode != 0 or not marks:
        raise BenchError(f"{command[0]} did not run under qemu; use scripts/emulate")
    return median_low(b - a for a, b in pairwise(marks) if b - a > 1)


def instruction_table(commands: Mapping[str, Sequence[str]]) -> str:
    def per_step(name: str, step: str) -> int:
        return count_instructions([*commands[name], step])

    steps = ["update", "allocation"]
    plain = {step: per_step(BASELINE, step) for step in steps}
    rows = [["Instructions added", "An update", "A malloc and free"]]
    for name in PROFILERS:
        rows.append([name, *(f"{per_step(name, s) - plain[s]}" for s in steps)])
    return markdown([*rows, ["Those of plain", *map(str, plain.values())]])


def run_program(
    program: Program, variant: Variant, executable: Path, tool: Path
) -> tuple[str, Any]:
    """Returns the program's output and, if there is one, its JSON report."""
    arguments = [*program.training_arguments, *program.check_arguments]
    with tempfile.TemporaryDirectory() as folder:
        command = [*variant.launcher, str(executable), *arguments]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if run.returncode != program.exit_status:
            raise BenchError(f"{executable} exited with {run.returncode}: {run.stderr}")
        report = None
        if variant.profile:
            merged = Path(folder, "merged.heapdata")
            subprocess.run([tool, "merge", "-o", merged, folder], check=True)
            text = subprocess.check_output([tool, "show", "--format=json", merged])
            report = json.loads(text)
    return re.sub(program.noise, "", run.stdout), report


def figures(report: Any) -> list[str]:
    contexts = report["contexts"]
    sums = [
        sum(each["allocations"] for each in contexts),
        sum(each["size"]["total"] for each in contexts),
        sum((each["accesses"] or {}).get("total", 0) for each in contexts),
        len(contexts),
        sum(each["truncated"] for each in contexts),
    ]
    return [f"{each:,}" for each in sums]


def report(builder: Builder, programs: Mapping[str, Program]) -> str:
    variants = {
        name: VARIANTS[name].under(builder.prefix)
        for name in [BASELINE, *PROFILERS, "hinted"]
    }
    exact = variants["heapprof"]
    probe = crossed(Program([PROGRAMS / "steps.c"], []))
    probes = {
        name: [*each.launcher, str(builder.add("steps-arm", probe, each.build))]
        for name, each in variants.items()
        if name != "hinted"
    }
    # The first run of each workload is on the host.
    runs = {
        workload: [("x86-64", exact, builder.add(workload, program, exact.build))]
        + [
            (name, each, builder.add(f"{workload}-arm", crossed(program), each.build))
            for name, each in variants.items()
        ]
        for workload, program in programs.items()
    }
    builder.run()

    tool = builder.prefix / "bin/profdata-heap"
    rows = [["", "Objects", "Bytes", "Accesses", "Contexts", "Truncated"]]
    for workload, program in programs.items():
        outputs = set()
        for name, variant, executable in runs[workload]:
            output, profile = run_program(program, variant, executable, tool)
            outputs.add(output)
            if len(outputs) > 1:
                raise BenchError(f"{executable} has other output than on x86-64")
            if profile:
                rows.append([f"{workload}, {name}", *figures(profile)])
    return document([markdown(rows), instruction_table(probes)], [])
