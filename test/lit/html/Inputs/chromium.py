"""Drives headless Chromium over its DevTools pipe."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from typing import IO, Any

from browser import NO_BUSES, Page, expect

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run
--disable-background-networking --disable-component-update --disable-sync
--disable-dev-shm-usage --log-level=3 --remote-debugging-pipe""".split()

KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowUp": 38}
KEY_CODES |= {"ArrowRight": 39, "ArrowDown": 40, "/": 191}


class ChromiumPage(Page):
    def __init__(self, commands: IO[bytes], replies: IO[bytes]) -> None:
        super().__init__()
        self.commands, self.replies = commands, replies
        self.unread = b""
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1440, 900)

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            chunk = self.replies.read(1 << 16)
            assert chunk, "Chromium has exited"
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
            assert message["method"] != "Page.javascriptDialogOpening", message
        return message

    def call(self, method: str, **params: Any) -> Any:
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params}
        self.commands.write(json.dumps(command | self.session).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.last_id:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def evaluate(self, code: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, (code, reply, self.complaints())
        return reply["result"].get("value")

    def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1}
        self.call("Emulation.setDeviceMetricsOverride", mobile=False, **size)

    def load(self, method: str, **params: Any) -> None:
        start = len(self.events)
        self.call(method, **params)
        while all(e["method"] != "Page.loadEventFired" for e in self.events[start:]):
            self.receive()

    def navigate(self, url: str) -> None:
        self.load("Page.navigate", url=url)

    def move_mouse(self, x: float, y: float) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)

    def press_mouse(self, x: float, y: float) -> None:
        click = {"button": "left", "clickCount": 1, "x": x, "y": y}
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, **click)

    def press_key(self, key: str) -> None:
        event = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
        text = "\r" if key == "Enter" else key * (len(key) == 1)
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def screenshot(self) -> str:
        return str(self.call("Page.captureScreenshot")["data"])

    def complaints(self) -> list[Any]:
        noisy = "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"
        return [
            event
            for event in self.events
            if event["method"] in noisy
            or event["method"] == "Network.requestWillBeSent"
            and event["params"]["request"]["url"] not in self.opened
        ]


@contextlib.contextmanager
def browse() -> Iterator[Page]:
    """Fails at the end if there were any complaints."""
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH"
    flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
    # Keep it away from name servers.
    flags.append("--host-resolver-rules=MAP * ~NOTFOUND")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # Chromium reads commands from descriptor 3, and replies on 4.
        redirect = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"]
        with subprocess.Popen(
            [*redirect, chromium, *flags, f"--user-data-dir={folder}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env=os.environ | NO_BUSES,
        ) as process:
            assert process.stdin and process.stdout
            try:
                page = ChromiumPage(process.stdin, process.stdout)
                yield page
                expect(page.complaints(), [])
            finally:
                process.terminate()
