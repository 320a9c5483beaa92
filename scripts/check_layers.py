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
    "driver": {"llvm", "clang"},
    "runtime": {"format", "include"},
    "allocator": {"format", "mimalloc", "jemalloc"},
    "profile": {"format", "llvm", "protobuf", "zlib", "zstd"},
    "instrumentation-pass": {"format", "profile", "llvm"},
    "tools": {"format", "profile", "llvm", "zlib"},
    # The installed reader gives the names, sites and classes of reports.
    "reader": {"include", "profile", "tools", "llvm"},
}

# How the headers of other projects begin.
LIBRARIES = {
    "clang": "clang",
    "google/protobuf/": "protobuf",
    "jemalloc": "jemalloc",
    "llvm": "llvm",
    "mimalloc": "mimalloc",
    "zlib": "zlib",
    "zstd": "zstd",
}

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
SUFFIXES = {".c", ".cpp", ".def", ".h", ".inc", ".S"}


def owner(root: Path, source: Path, header: str) -> str | None:
    """The layer or the library that a header belongs to, if known."""
    for folder in (source.parent, root, root / "include"):
        if (folder / header).is_file():
            return Path(os.path.relpath(folder / header, root)).parts[0]
    if header.endswith(".pb.h"):
        return "protobuf"
    for prefix, library in LIBRARIES.items():
        if header.startswith(prefix):
            return library
    return None


def violations(root: Path, layer: str) -> Iterator[str]:
    allowed = {None, layer, *MAY_INCLUDE[layer]}
    for source in sorted((root / layer).rglob("*")):
        if source.suffix not in SUFFIXES:
            continue
        for number, line in enumerate(source.read_text().splitlines(), 1):
            match = INCLUDE.match(line)
            used = owner(root, source, match[1]) if match else None
            if used not in allowed:
                place = f"{source.relative_to(root)}:{number}"
                yield f"{place}: error: {layer} may not include {used}"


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
