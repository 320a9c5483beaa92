#!/usr/bin/env python3
"""Checks that each folder includes only the layers below it."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# What each layer may include besides itself and the standard headers.
MAY_INCLUDE: dict[str, set[str]] = {
    "format": set(),
    "include": set(),
    "compat": {"llvm"},
    "driver": {"compat", "format", "llvm", "clang"},
    "runtime": {"format", "include"},
    "allocator": {"format"},
    "profile": {"format", "llvm", "protobuf", "zlib", "zstd", "lzma"},
    "instrumentation-pass": {"compat", "format", "profile", "llvm"},
    "tools": {"format", "profile", "llvm", "zlib", "curses"},
    "reader": {"include", "profile", "llvm"},
}

# The folders within each layer, lowest first. One may include only those before
# it. "." stands for the files that are directly in the layer.
ORDER: dict[str, str] = {
    "runtime": """arch/x86_64 arch/aarch64 arch os library support stacks
        shadow shadow/granules shadow/bytes tracking counting survey output interpose
        interpose/extensions interpose/wrappers attach""",
    "allocator": "slabs .",
    "profile": "model io symbolize import plan analysis",
    "instrumentation-pass": """analysis target target/aarch64 target/x86_64 counting
        sampled detail types hints .""",
    "tools/profdata-heap": """support findings data text export html compare record
        attach attach/x86_64 top trial commands .""",
}

# Folders that keep out of some of those before them as well.
APART: dict[str, set[str]] = {
    "instrumentation-pass/target/x86_64": {"target/aarch64"},
    # The tracker reaches counters only through its CountingPolicy.
    "runtime/tracking": {"shadow", "shadow/granules", "shadow/bytes"},
    "runtime/survey": {"shadow", "shadow/granules", "shadow/bytes", "counting"},
    "runtime/output": {"shadow", "shadow/granules", "shadow/bytes", "counting"},
}

# How the headers of other projects begin.
LIBRARIES = {
    "clang": "clang",
    "curses": "curses",
    "google/protobuf/": "protobuf",
    "jemalloc": "jemalloc",
    "llvm": "llvm",
    "lzma": "lzma",
    "mimalloc": "mimalloc",
    "zlib": "zlib",
    "zstd": "zstd",
}

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
SUFFIXES = {".c", ".cpp", ".def", ".h", ".inc", ".S"}


def resolve(root: Path, source: Path, header: str) -> Path | None:
    """The path of one of our own headers, from the root."""
    for folder in (source.parent, root, root / "include"):
        if (folder / header).is_file():
            return Path(os.path.relpath(folder / header, root))
    return None


def library(header: str) -> str | None:
    if header.endswith(".pb.h"):
        return "protobuf"
    return next((v for k, v in LIBRARIES.items() if header.startswith(k)), None)


def misorder(user: Path, used: Path) -> str | None:
    """What is wrong with one folder including another of its layer."""
    for layer, listing in ORDER.items():
        if user == used or not (
            user.is_relative_to(layer) and used.is_relative_to(layer)
        ):
            continue
        order = listing.split()
        high, low = (str(each.relative_to(layer)) for each in (user, used))
        for folder in (high, low):
            if folder not in order:
                return f"{layer}/{folder} has no place in check_layers.py"
        if order.index(low) > order.index(high) or low in APART.get(str(user), ()):
            return f"{user} may not include {used}"
    return None


def fault(root: Path, source: Path, header: str) -> str | None:
    user = source.relative_to(root)
    used = resolve(root, source, header)
    layer, other = user.parts[0], used.parts[0] if used else library(header)
    if other not in {None, layer, *MAY_INCLUDE[layer]}:
        return f"{layer} may not include {other}"
    return misorder(user.parent, used.parent) if used else None


def violations(root: Path, layer: str) -> Iterator[str]:
    for source in sorted((root / layer).rglob("*")):
        if source.suffix not in SUFFIXES:
            continue
        for number, line in enumerate(source.read_text().splitlines(), 1):
            match = INCLUDE.match(line)
            if match and (message := fault(root, source, match[1])):
                yield f"{source.relative_to(root)}:{number}: error: {message}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the top of the source tree")
    root = parser.parse_args().root.resolve()
    errors = [error for layer in MAY_INCLUDE for error in violations(root, layer)]
    for error in errors:
        print(error)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
