"""Checks the types in a JSON report against the comments of a source file.

Usage: check_types.py SOURCE < REPORT

    // TYPE: Node; single 16; next@0:8 key@8:4
    Node *N = new Node;

says that an allocation under the next line has that name, shape and size, and
those fields, as NAME@OFFSET:SIZE. The library's fields are left out, unless
they are named with a `!`. A comment may stop after any part. `TYPE: unknown`
must hold for every allocation under the line. $CHECKS may name a second prefix.

Before $LLVM_VERSION 22, the type of what an allocation
function returns may be unknown, but never wrong.
"""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any


def describe(detail: dict[str, Any], expected: str) -> list[str]:
    kind = detail["type"]
    if kind is None:
        return ["unknown"]
    fields = []
    for field in detail["fields"] or []:
        name = ("!" if field["internal"] else "") + field["name"]
        bits = f"/{field['bits']}" if field["bits"] else ""
        if not field["internal"] or name + "@" in expected:
            fields.append(f"{name}@{field['offset']}:{field['size']}{bits}")
    prefix = f"{kind['prefix']}+" if kind["prefix"] else ""
    return [kind["name"], f"{kind['shape']} {prefix}{kind['size']}", " ".join(fields)]


def matches(found: list[str], expected: str) -> bool:
    parts = expected.split("; ")
    return len(parts) <= len(found) and all(
        want in ("*", have) for want, have in zip(parts, found, strict=False)
    )


def main() -> None:
    source = Path(sys.argv[1])
    contexts = json.load(sys.stdin)["contexts"]
    extra = os.environ.get("CHECKS", "TYPE")
    checks = 0
    errors = []
    lines = source.read_text().splitlines()
    for number, text in enumerate(lines, start=2):
        expected = text.replace(f"// {extra}: ", "// TYPE: ").partition("// TYPE: ")[2]
        if not expected:
            continue
        checks += 1
        found = [
            describe(context["detail"], expected)
            for context in contexts
            if any(
                frame["line"] == number and Path(frame["file"]).name == source.name
                for frame in context["stack"]
            )
        ]
        is_old = int(os.environ["LLVM_VERSION"]) < 22
        is_new_expression = re.search(r"(?<!operator )\bnew\b", lines[number - 1])
        is_known = any(each != ["unknown"] for each in found)
        if is_old and not is_new_expression and not is_known:
            expected = "unknown"
        quantifier = all if expected == "unknown" else any
        if not found or not quantifier(matches(each, expected) for each in found):
            errors.append(f"{source}:{number}: expected {expected}, found {found}")
    if errors or not checks:
        sys.exit("\n".join(errors) or "nothing to check")


main()
