"""Compares the time and peak memory of profilers with those of a plain build, or,
with --hints, those of hinted builds with those of stock allocators.

Installs what is missing, builds what changed, and fails if a variant changes a
program's output or exit status.
"""

import argparse
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from . import ROOT, BenchError, aarch64, agreement, hint_report, overhead_report
from .builder import Builder
from .growth import Growth
from .measure import CLOCKS, Sample, Subject, code_bytes, measure
from .probes import Probes
from .program import Program
from .scaling import Scaling
from .tables import resolves
from .variants import BASELINE, DEFAULT_VARIANTS, HINT_VARIANTS, VARIANTS
from .workloads import DEFAULT_WORKLOADS, REAL, WORKLOADS

FIXED_ROUNDS = 5


def require_malloc(library: Path) -> None:
    """Preloading one that lacks it would measure glibc under another name."""
    symbols = subprocess.check_output(["nm", "-Dj", "--defined-only", library])
    if b"malloc" not in symbols.split():
        raise BenchError(
            f"{library} does not replace malloc; see bench/programs/use-mimalloc.c"
        )


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a file")
    return Path(text).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--workloads",
        nargs="+",
        choices=list(WORKLOADS),
        metavar="NAME",
        help=f"any of {', '.join(WORKLOADS)}"
        f" (default: {', '.join(DEFAULT_WORKLOADS)}; all with --hints, and the"
        " real ones with --agreement)",
    )
    parser.add_argument(
        "--variants",
        nargs="+",
        choices=list(VARIANTS),
        metavar="NAME",
        help=f"any of {', '.join(VARIANTS)} (default: {', '.join(DEFAULT_VARIANTS)};"
        f" with --hints: {', '.join(HINT_VARIANTS)})",
    )
    subjects = parser.add_mutually_exclusive_group()
    subjects.add_argument(
        "--hints", action="store_true", help="measure what placement hints gain"
    )
    subjects.add_argument(
        "--agreement",
        action="store_true",
        help="hold the classes and totals of sampled mode against exact mode",
    )
    subjects.add_argument(
        "--aarch64",
        action="store_true",
        help="within scripts/emulate, run every mode there and count instructions",
    )
    subjects.add_argument(
        "--probes",
        action="store_true",
        help="measure a malloc and free, start-up, threads, code size and compiling",
    )
    subjects.add_argument(
        "--tools", action="store_true", help="measure merge and show on large inputs"
    )
    subjects.add_argument(
        "--growth",
        action="store_true",
        help="measure large blocks, dumps, forks and many threads at two sizes",
    )
    parser.add_argument(
        "--clock",
        choices=list(CLOCKS),
        default="wall",
        help="cpu is user plus system time, for a busy machine (default: wall)",
    )
    parser.add_argument(
        "--rounds",
        type=positive,
        help=f"timed runs of each (default: as --precision needs, or {FIXED_ROUNDS}"
        " with --probes, --tools and --growth)",
    )
    parser.add_argument(
        "--precision",
        type=positive,
        default=3,
        metavar="PERCENT",
        help="add rounds until each ratio of time is known to within this (default: 3)",
    )
    parser.add_argument(
        "--max-rounds",
        type=positive,
        default=60,
        metavar="ROUNDS",
        help="give up on --precision after this many (default: 60)",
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
        "--current-mimalloc",
        type=existing_file,
        default=os.environ.get("CURRENT_MIMALLOC") or None,
        metavar="LIBRARY",
        help="what mimalloc-current preloads (default: $CURRENT_MIMALLOC)",
    )
    parser.add_argument(
        "--jobs", type=positive, help="workload build steps to run at a time"
    )
    parser.add_argument(
        "--no-setup", action="store_true", help="do not install missing packages"
    )
    args = parser.parse_args()
    for name in ("agreement", "aarch64", "probes", "tools", "growth"):
        if args.variants and getattr(args, name):
            parser.error(f"--variants does not apply to --{name}")
    return args


def measure_workload(
    name: str, program: Program, subjects: dict[str, Subject], args: argparse.Namespace
) -> dict[str, list[Sample]]:
    print(f"Measuring {name}", file=sys.stderr)
    clock = CLOCKS[args.clock]
    if args.rounds:
        return measure(program, subjects, args.rounds, args.scale, clock)
    base = hint_report.base_among(subjects) if args.hints else BASELINE
    enough = partial(resolves, precision=args.precision / 100, base=base)
    runs = measure(program, subjects, args.max_rounds, args.scale, clock, enough)
    known = "known" if enough(runs) else "NOT known"
    print(f"{name}: {known} to {args.precision}% after {len(runs[BASELINE])} rounds")
    return runs


def run(args: argparse.Namespace) -> None:
    if not args.no_setup:
        subprocess.run([ROOT / "scripts/setup", "bench"], check=True)
    if not args.prefix:
        subprocess.run([ROOT / "scripts/build"], check=True)

    folder = args.folder.resolve()
    builder = Builder(folder, (args.prefix or ROOT / "build").resolve(), args.jobs)
    if args.growth:
        print(Growth(builder, args.rounds or FIXED_ROUNDS).report())
        return
    if args.probes or args.tools:
        settings = (builder, args.rounds or FIXED_ROUNDS, CLOCKS[args.clock])
        suite: Probes | Scaling = (
            Probes(*settings) if args.probes else Scaling(*settings)
        )
        print(suite.report())
        return
    if args.agreement or args.aarch64:
        names = args.workloads or (REAL if args.agreement else aarch64.WORKLOADS)
        chosen_programs = {name: WORKLOADS[name](folder / name) for name in names}
        if args.agreement:
            print(agreement.report(builder, chosen_programs, args.scale))
        else:
            print(aarch64.report(builder, chosen_programs))
        return

    chosen = args.variants or (HINT_VARIANTS if args.hints else DEFAULT_VARIANTS)
    variants = {
        name: VARIANTS[name].under(builder.prefix, args.current_mimalloc)
        for name in [BASELINE, *chosen]
    }
    if "mimalloc-current" in variants and not args.current_mimalloc:
        del variants["mimalloc-current"]
        print("mimalloc-current is absent: name its library with --current-mimalloc")
    elif "mimalloc-current" in variants:
        require_malloc(args.current_mimalloc)
    workloads = args.workloads or (WORKLOADS if args.hints else DEFAULT_WORKLOADS)
    programs = {name: WORKLOADS[name](folder / name) for name in workloads}
    subjects = {
        workload: {
            name: Subject(
                variant,
                builder.add(workload, program, variant.build),
                builder.add_client(workload, program),
            )
            for name, variant in variants.items()
        }
        for workload, program in programs.items()
    }
    builder.run()

    samples = {
        name: measure_workload(name, program, subjects[name], args)
        for name, program in programs.items()
    }
    if args.hints:
        sizes = {
            workload: {name: code_bytes(each.executable) for name, each in row.items()}
            for workload, row in subjects.items()
        }
        print(f"\n{hint_report.report(samples, sizes)}")
    else:
        print(f"\n{overhead_report.report(samples)}")


def main() -> int:
    try:
        run(parse_arguments())
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        print(f"bench/run: error: {error}", file=sys.stderr)
        return 1
    return 0
