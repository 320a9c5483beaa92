"""What the tests of `record --pid` and `top` share.

They wait for what a process says or shows, and never for a set time.
"""

import atexit
import json
import subprocess
import time
from pathlib import Path

PATIENCE = 60


def start(*command, **options):
    """Starts a process that does not outlive the test."""
    process = subprocess.Popen(command, text=True, bufsize=1, **options)
    atexit.register(process.kill)
    return process


def until(condition, describe=lambda: "it did not happen"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.01)
    return result


class Target:
    """A program that says "ready", and answers each line with a line."""

    def __init__(self, *command, **options):
        self.process = start(
            *command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
        )
        self.pid = self.process.pid
        assert self.answer() == "ready"

    def answer(self):
        return self.process.stdout.readline().strip()

    def tell(self, command):
        print(command, file=self.process.stdin)

    def ask(self, command):
        self.tell(command)
        return self.answer()

    def proc(self, name):
        return Path(f"/proc/{self.pid}/{name}").read_text()

    def finish(self):
        self.process.stdin.close()
        assert self.process.wait(PATIENCE) == 0, self.process.returncode


class Recorder:
    """`record --pid`, from when it has attached."""

    def __init__(self, target, *options):
        self.process = start(
            "profdata-heap",
            "record",
            f"--pid={target.pid}",
            *options,
            stderr=subprocess.PIPE,
        )
        line = self.process.stderr.readline()
        assert "attached to process" in line, line

    def wait(self, status=0):
        """Returns the path of the profile."""
        self.said = self.process.stderr.read()
        assert self.process.wait() == status, self.said
        return self.said.partition("wrote ")[2].partition("\n")[0]

    def interrupt(self):
        self.process.send_signal(2)
        return self.wait()


def tool(*arguments, status=0, prefix=()):
    done = subprocess.run(
        [*prefix, "profdata-heap", *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == status, done
    return done.stdout + (done.stderr if status else "")


def report(path):
    return json.loads(tool("show", "--format=json", "--top=1000", path))


def figures(profile, function):
    """The allocations, bytes and live bytes of the stacks through a function."""
    found = [
        context
        for context in profile["contexts"]
        if any(frame["function"] == function for frame in context["stack"])
    ]
    return (
        sum(each["allocations"] for each in found),
        sum(each["size"]["total"] for each in found),
        sum(each["leaked_bytes"] for each in found),
    )
