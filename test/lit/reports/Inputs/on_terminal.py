"""Runs a command on a terminal, and prints what it wrote with escapes as ESC."""

import os
import pty
import sys

child, terminal = pty.fork()
if child == 0:
    os.execvp(sys.argv[1], sys.argv[1:])
try:
    while chunk := os.read(terminal, 65536):
        sys.stdout.buffer.write(chunk.replace(b"\x1b", b"ESC").replace(b"\r", b"\n"))
except OSError:  # The child has closed its side.
    pass
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
