"""Compares the time and peak memory of profilers with those of a plain build.

Installs what is missing, builds what changed, and fails if a variant changes a
program's output or exit status.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from . import ROOT, BenchError
from .builder import Builder
from .measure import Subject, measure
from .report import report
from .variants import BASELINE, DEFAULT_VARIANTS, VARIANTS
from .workloads import DEFAULT_WORKLOADS, WORKLOADS


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, choices, default in (
        ("--workloads", list(WORKLOADS), DEFAULT_WORKLOADS),
        ("--variants", list(VARIANTS), DEFAULT_VARIANTS),
    ):
        parser.add_argument(
            flag,
            nargs="+",
            choices=choices,
            default=default,
            metavar="NAME",
            help=f"any of {', '.join(choices)} (default: {', '.join(default)})",
        )
    parser.add_argument(
        "--rounds", type=positive, default=5, help="timed runs of each (default: 5)"
    )
    parser.add_argument(
        "--scale", type=positive, default=1, help="work per run (default: 1)"
    )
    parser.add_argument(
        "--prefix", type=Path, help="a heapprof to measure (default: build this one)"
    )
    parser.add_argument(
        "--folder",
        type=Path,
        default=ROOT / "build/bench",
        help="where to build the workloads (default: build/bench)",
    )
    parser.add_argument(
        "--no-setup", action="store_true", help="do not install missing packages"
    )
    return parser.parse_args()


def run(args: argparse.Namespace) -> None:
    if not args.no_setup:
        subprocess.run([ROOT / "scripts/setup", "bench"], check=True)
    if not args.prefix:
        subprocess.run([ROOT / "scripts/build"], check=True)

    folder = args.folder.resolve()
    builder = Builder(folder, (args.prefix or ROOT / "build").resolve())
    variants = {name: VARIANTS[name] for name in [BASELINE, *args.variants]}
    programs = {name: WORKLOADS[name](folder / name) for name in args.workloads}
    subjects = {
        workload: {
            name: Subject(variant, builder.add(workload, program, variant.build))
            for name, variant in variants.items()
        }
        for workload, program in programs.items()
    }
    builder.run()

    samples = {}
    for name, program in programs.items():
        print(f"Measuring {name}", file=sys.stderr)
        samples[name] = measure(program, subjects[name], args.rounds, args.scale)
    print(f"\n{report(samples)}")


def main() -> int:
    try:
        run(parse_arguments())
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        print(f"bench/run: error: {error}", file=sys.stderr)
        return 1
    return 0
