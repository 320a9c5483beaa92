"""usage: soak.py SERVERS ATTACHES THREADS REST

Attaches to each of several busy servers many times over, with `top` in between.
"""

import os
import random
import subprocess
import sys
import time

from live import Recorder, Target, figures, report, start, tool

servers, attaches = map(int, sys.argv[1:3])
for number in range(servers):
    preload = ["", "libjemalloc.so.2", "libtcmalloc_minimal.so.4"][number % 3]
    server = Target(
        "./server", *sys.argv[3:], env={**os.environ, "LD_PRELOAD": preload}
    )
    for attach in range(attaches):
        recorder = Recorder(server, "-o", "runs/")
        assert server.ask("") == "alive"
        if attach % 4 == 1:
            assert "serve" in tool("top", "--once", "--interval=0.05", server.pid)
            # Whenever a tool is killed, the thread that it holds finds its way.
            doomed = start(
                *f"profdata-heap top --once --interval=0.05 {server.pid}".split(),
                stdout=subprocess.DEVNULL,
            )
            time.sleep(random.uniform(0, 0.2))
            doomed.kill()
            doomed.wait()
        path = recorder.interrupt()
        assert server.ask("") == "alive"
        if attach % 4 == 0:
            # A thread holds one block at most, and the table the others.
            allocations, _, live = figures(report(path), "serve")
            assert allocations >= 200 and live <= (1024 + 256) * 601 * 8
        os.remove(path)
    server.finish()
print(f"{servers * attaches} attaches")
