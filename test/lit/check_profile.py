"""Checks a profile against the expectations written in a test's source.

    char *P = malloc(24); // EXPECT: allocations == 1, size.total == 24
    // EXPECT-EACH: lifetime_overlaps == 0
    // TOTALS: peak_bytes >= 24

An expectation is a list of Python expressions over the keys of the JSON report.
EXPECT is about the one context whose stack runs through its line or, if it
stands alone, through the next line of code. EXPECT-EACH is about each of one or
more such contexts, and EXPECT-ALL about the list of them, `contexts`. TOTALS is
about the totals, and also sees `contexts`, `processes` and the `kinds` of the
caveats. In a context,
`functions` and `modules` list the stack, innermost first.
"""

import argparse
import ast
import json
import os
import re
import subprocess
import sys
from types import SimpleNamespace


def expectations(lines, prefix):
    pattern = re.compile(rf"// {prefix}(EXPECT(?:-EACH|-ALL)?|TOTALS):(.*)")
    for index, text in enumerate(lines):
        match = pattern.search(text)
        if not match:
            continue
        target = index
        while target + 1 < len(lines) and lines[target].lstrip().startswith("//"):
            target += 1
        for claim in ast.parse(match[2].strip() + ",", mode="eval").body.elts:
            yield index + 1, target + 1, match[1], claim


def scopes_for(kind, report, source, line):
    if kind == "TOTALS":
        return [vars(report.totals) | vars(report)]
    contexts = [
        context
        for context in report.contexts
        if any(
            os.path.basename(frame.file or "") == source and frame.line == line
            for frame in context.stack
        )
    ]
    if kind == "EXPECT-ALL":
        return [{"contexts": contexts}]
    if not contexts or (kind == "EXPECT" and len(contexts) > 1):
        raise LookupError(f"{len(contexts)} contexts run through line {line}")
    return [vars(context) for context in contexts]


def evaluate(node, scope):
    names = {"processor": os.environ.get("PROCESSOR"), **scope}
    return eval(compile(ast.Expression(node), "expectation", "eval"), names)


def check(claim, scope):
    if evaluate(claim, scope):
        return
    detail = ""
    if isinstance(claim, ast.Compare):
        operands = [claim.left, *claim.comparators]
        detail = f"; the operands are {[evaluate(o, scope) for o in operands]}"
    raise LookupError(f"not true: {ast.unparse(claim)}{detail}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("profiles", nargs="+")
    parser.add_argument("--prefix", help="use PREFIX-EXPECT and so on instead")
    args = parser.parse_args()

    output = subprocess.check_output(
        ["profdata-heap", "show", "--format=json", *args.profiles]
    )
    report = json.loads(output, object_hook=lambda keys: SimpleNamespace(**keys))
    report.kinds = [caveat.kind for caveat in report.caveats]
    for context in report.contexts:
        context.functions = [frame.function for frame in context.stack]
        context.modules = [frame.module for frame in context.stack]

    with open(args.source, encoding="utf-8") as file:
        lines = file.read().splitlines()
    found = list(expectations(lines, f"{args.prefix}-" if args.prefix else ""))
    errors = [] if found else [f"{args.source}: error: nothing to check"]
    for line, target, kind, claim in found:
        try:
            source = os.path.basename(args.source)
            for scope in scopes_for(kind, report, source, target):
                check(claim, scope)
        except LookupError as error:
            errors.append(f"{args.source}:{line}: error: {error}")
    sys.exit("\n".join(dict.fromkeys(errors)) or 0)


if __name__ == "__main__":
    main()
