"""Runs a profiled build of app/, and checks the figures that its source implies."""

import json
import os
import subprocess
import sys
import tempfile
from glob import glob

with tempfile.TemporaryDirectory() as folder:
    output = subprocess.check_output([os.path.abspath(sys.argv[1])], cwd=folder)
    show = ["profdata-heap", "show", "--format=json", *glob(f"{folder}/*.heapraw")]
    profile = json.loads(subprocess.check_output(show))

assert output == b"done\n", output
cells = [c for c in profile["contexts"] if c["stack"][0]["function"] == "use_cell"]
assert len(cells) == 1, profile["contexts"]
[cell] = cells
assert cell["allocations"] == 10, cell
assert cell["accesses"] == {"total": 1000, "min": 100, "max": 100}, cell
assert cell["stack"][0]["line"] > 0, cell
assert cell["stack"][1]["function"] == "main", cell
