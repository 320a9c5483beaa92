"""usage: with_debuginfod.py FOLDER COMMAND...

Runs a command while a debuginfod on loopback serves the files in a folder. The
command has a fresh cache. ./loopback.so must have been built from loopback.c.
"""

import http.client
import os
import subprocess
import sys
import tempfile
import time


def has_scanned(port):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/metrics")
    metrics = connection.getresponse().read().decode().splitlines()
    return {
        'thread_work_total{role="traverse"} 1',
        'thread_work_pending{role="scan"} 0',
        'thread_busy{role="scan"} 0',
    } <= set(metrics) and any(m.startswith("scanned_files_total") for m in metrics)


def main(folder, *command):
    server = subprocess.Popen(
        ["debuginfod", "--database=:memory:", "--concurrency=1", "-F", folder],
        env={"PATH": os.environ["PATH"], "LD_PRELOAD": "./loopback.so"},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    try:
        port = int(server.stdout.readline())
        deadline = time.monotonic() + 300
        while not has_scanned(port):
            if time.monotonic() > deadline:
                sys.exit("debuginfod never finished its scan")
            time.sleep(0.05)
        environment = {
            "PATH": os.environ["PATH"],
            "DEBUGINFOD_URLS": f"http://127.0.0.1:{port}",
            "DEBUGINFOD_CACHE_PATH": tempfile.mkdtemp(dir=os.getcwd()),
        }
        return subprocess.call(command, env=environment)
    finally:
        server.kill()
        server.wait()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
