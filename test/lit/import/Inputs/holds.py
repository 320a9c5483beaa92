"""Asserts Python expressions over the keys of the JSON report on standard input.

`at(NAME)` lists the contexts whose innermost function begins with NAME.
"""

import json
import sys
from types import SimpleNamespace

report = json.load(sys.stdin, object_hook=lambda keys: SimpleNamespace(**keys))


def at(name: str) -> list[SimpleNamespace]:
    return [c for c in report.contexts if (c.stack[0].function or "").startswith(name)]


for claim in sys.argv[1:]:
    assert eval(claim, vars(report) | {"at": at}), f"{claim}, with {report.totals}"
