"""Usage: check_findings.py SOURCE PROGRAM ARGS...

Runs a program, whose findings must be exactly those that the comments of SOURCE
give as `// FINDING: kind` or `// FINDING: kind: part of its text`. With
/dev/null as SOURCE, it must have none.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from typing import Any


def profile(command: list[str]) -> Any:
    with tempfile.TemporaryDirectory(dir=".") as folder:
        options = os.environ.get("HEAPPROF_OPTIONS", "") + f":output={folder}/"
        environment = {**os.environ, "HEAPPROF_OPTIONS": options}
        subprocess.run(command, env=environment, input=b"", check=True)
        show = ["profdata-heap", "show", "--format=json", folder]
        return json.loads(subprocess.check_output(show))


def main(source: str, *command: str) -> int:
    expected = {}
    with open(source) as lines:
        for number, line in enumerate(lines, 1):
            if match := re.search(r"// FINDING: ([\w-]+)(?:: (.*))?", line):
                expected[os.path.basename(source), number, match[1]] = match[2] or ""

    errors = []
    for finding in profile(list(command))["findings"]:
        site = finding["site"]
        key = os.path.basename(site["file"] or ""), site["line"], finding["kind"]
        text = " ".join(finding[part] for part in ("title", "evidence", "remedy"))
        part = expected.pop(key, None)
        if part is None or part not in text:
            errors.append(f"unexpected: {key}: {text}")
    errors += [f"missing: {key}" for key in expected]
    print(*errors, sep="\n")
    return bool(errors)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
