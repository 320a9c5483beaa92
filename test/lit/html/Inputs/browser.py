"""Drives headless Chromium with real input, over its DevTools pipe."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run
--disable-background-networking --disable-component-update --disable-sync
--disable-dev-shm-usage --log-level=3 --remote-debugging-pipe""".split()

KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowUp": 38}
KEY_CODES |= {"ArrowRight": 39, "ArrowDown": 40, "/": 191}


def expect(found: Any, wanted: Any) -> None:
    assert found == wanted, f"expected {wanted!r}, found {found!r}"


class Page:
    def __init__(self, commands: IO[bytes], replies: IO[bytes]) -> None:
        self.commands, self.replies = commands, replies
        self.unread = b""
        self.last_id = 0
        self.session: dict[str, str] = {}
        self.events: list[Any] = []
        self.opened: list[str] = []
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

    def settle(self) -> None:
        """Waits until the charts are drawn."""
        self.evaluate(
            "new Promise(f => requestAnimationFrame(() => requestAnimationFrame(f)))"
        )

    def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1}
        self.call("Emulation.setDeviceMetricsOverride", mobile=False, **size)

    def open(self, path: str) -> None:
        self.opened.append(Path(path).resolve().as_uri())
        start = len(self.events)
        self.call("Page.navigate", url=self.opened[-1])
        while all(e["method"] != "Page.loadEventFired" for e in self.events[start:]):
            self.receive()
        self.settle()

    def each(self, selector: str, expression: str) -> Any:
        """The value of an expression for each element `e` that matches."""
        elements = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"Array.from({elements}, e => {expression})")

    def texts(self, selector: str) -> Any:
        return self.each(selector, "e.textContent")

    def text(self, selector: str) -> Any:
        return self.texts(selector)[0]

    def point(self, selector: str, x: float = 0.5, y: float = 0.5) -> dict[str, float]:
        """Moves the mouse to fractions of an element's width and height."""
        element = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(element + ".scrollIntoView({block: 'nearest'})")
        box = self.evaluate(element + ".getBoundingClientRect().toJSON()")
        at = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **at)
        return at

    def click(self, selector: str, x: float = 0.5, y: float = 0.5) -> None:
        at = self.point(selector, x, y)
        for kind in "mousePressed", "mouseReleased":
            self.call(
                "Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at
            )
        self.settle()

    def focus(self, selector: str) -> None:
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")

    def press(self, *keys: str) -> None:
        for key in keys:
            event = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
            text = "\r" if key == "Enter" else ""
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)
        self.settle()

    def type(self, text: str) -> None:
        self.call("Input.insertText", text=text)
        self.settle()

    def choose(self, selector: str, label: str) -> None:
        """Goes down a menu with the keyboard."""
        self.focus(selector)
        labels = self.texts(selector + " option")
        steps = labels.index(label) - self.each(selector, "e.selectedIndex")[0]
        self.press(*["ArrowDown" if steps > 0 else "ArrowUp"] * abs(steps))

    def complaints(self) -> list[Any]:
        """Whatever reached the console, and every request but for the pages."""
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
    # Keep it away from name servers and from the machine's message buses.
    flags.append("--host-resolver-rules=MAP * ~NOTFOUND")
    buses = {f"DBUS_{bus}_BUS_ADDRESS": "disabled:" for bus in ("SYSTEM", "SESSION")}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # Chromium reads commands from descriptor 3, and replies on 4.
        redirect = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"]
        with subprocess.Popen(
            [*redirect, chromium, *flags, f"--user-data-dir={folder}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env=os.environ | buses,
        ) as process:
            assert process.stdin and process.stdout
            try:
                page = Page(process.stdin, process.stdout)
                yield page
                expect(page.complaints(), [])
            finally:
                process.terminate()
