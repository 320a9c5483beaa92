"""Runs a command with no reader on its standard output, and prints its status."""

import os
import subprocess
import sys

reader, writer = os.pipe()
os.close(reader)
for name, restore in (("default", True), ("ignored", False)):
    status = subprocess.call(sys.argv[1:], stdout=writer, restore_signals=restore)
    print(f"SIGPIPE {name}: {status}", flush=True)
