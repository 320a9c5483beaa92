"""Drives headless Firefox over WebDriver BiDi."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import websocket
from browser import NO_BUSES, Page, expect

# These keep it off the network. Remote control turns off updates and telemetry.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "browser.region.network.url": "",
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    # Processes that no test needs cost time.
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
}

KEYS = {"Enter": "\ue007", "Escape": "\ue00c", "ArrowLeft": "\ue012"}
KEYS |= {"ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}


class FirefoxPage(Page):
    def __init__(self, socket: websocket.WebSocket) -> None:
        super().__init__()
        self.socket = socket
        self.call("session.new", capabilities={})
        context = self.call("browsingContext.create", type="tab")["context"]
        self.tab = {"context": context}
        events = ["log.entryAdded", "network.beforeRequestSent"]
        events.append("browsingContext.userPromptOpened")
        self.call("session.subscribe", events=events, contexts=[context])
        self.resize(1440, 900)

    def call(self, method: str, **params: Any) -> Any:
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params}
        self.socket.send(json.dumps(command))
        while (reply := json.loads(self.socket.recv())).get("id") != self.last_id:
            self.events.append(reply)
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, code: str) -> Any:
        as_json = f"Promise.resolve({code}).then(v => JSON.stringify(v ?? null))"
        reply = self.call(
            "script.evaluate", expression=as_json, target=self.tab, awaitPromise=True
        )
        assert reply["type"] == "success", (code, reply, self.complaints())
        return json.loads(reply["result"]["value"])

    def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height}
        self.call("browsingContext.setViewport", viewport=size, **self.tab)

    def navigate(self, url: str) -> None:
        self.call("browsingContext.navigate", url=url, wait="complete", **self.tab)

    def act(self, device: str, *actions: Any) -> None:
        source = {"type": device, "id": device, "actions": actions}
        self.call("input.performActions", actions=[source], **self.tab)

    def move_mouse(self, x: float, y: float) -> None:
        self.act("pointer", {"type": "pointerMove", "x": x, "y": y})

    def press_mouse(self, x: float, y: float) -> None:
        kinds = "pointerDown", "pointerUp"
        self.act("pointer", *({"type": kind, "button": 0} for kind in kinds))

    def press_key(self, key: str) -> None:
        kinds = "keyDown", "keyUp"
        self.act("key", *({"type": k, "value": KEYS.get(key, key)} for k in kinds))

    def screenshot(self) -> str:
        return str(self.call("browsingContext.captureScreenshot", **self.tab)["data"])

    def complaints(self) -> list[Any]:
        # Its own style sheet has a font in a data: URL.
        allowed = (*self.opened, "data:font/")
        return [
            event
            for event in self.events
            if event["method"] != "network.beforeRequestSent"
            or not event["params"]["request"]["url"].startswith(allowed)
        ]


@contextlib.contextmanager
def browse() -> Iterator[Page]:
    """Fails at the end if there were any complaints."""
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    assert firefox, "firefox-esr is not on PATH"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "user.js").write_text(
            "".join(
                f'user_pref("{name}", {json.dumps(value)});\n'
                for name, value in PREFERENCES.items()
            )
        )
        flags = ["--headless", "--no-remote", "--remote-debugging-port=0"]
        # Without this, a release ignores the preference for its settings server.
        settings = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1", "HOME": folder}
        with subprocess.Popen(
            [firefox, *flags, "--profile", folder, "about:blank"],
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | NO_BUSES | settings,
        ) as process:
            assert process.stderr
            try:
                lines = (line for line in process.stderr if "BiDi listening on" in line)
                address = next(lines).split()[-1]
                socket = websocket.create_connection(
                    f"{address}/session",
                    suppress_origin=True,
                    http_no_proxy=["127.0.0.1"],
                )
                page = FirefoxPage(socket)
                yield page
                expect(page.complaints(), [])
            finally:
                process.terminate()
