"""Prints what Valgrind's viewer shows for a DHAT file, by total bytes."""

import html
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

VIEWER = Path("/usr/libexec/valgrind/dh_view.js")

PAGE = """<!DOCTYPE html><meta charset="UTF-8"><script src="{viewer}"></script>
<body><script>
onLoad();
gSelect.selectedIndex = 0;
tryFunc(() => {{ gData = JSON.parse({text}); buildTree(); displayTree(); }});
document.body.replaceChildren(gMainDiv);
</script>"""

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--lang=en-US",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]

# Chromium has no business with the desktop's message buses.
os.environ["DBUS_SYSTEM_BUS_ADDRESS"] = "disabled:"
os.environ["DBUS_SESSION_BUS_ADDRESS"] = "disabled:"


def render(text: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        literal = json.dumps(text).replace("<", "\\u003c")
        page.write_text(PAGE.format(viewer=VIEWER.as_uri(), text=literal))
        command = ["chromium", *FLAGS, f"--user-data-dir={folder}/user", "--dump-dom"]
        return subprocess.check_output([*command, page.as_uri()], encoding="utf-8")


document = render(Path(sys.argv[1]).read_text("utf-8"))
shown = html.unescape(re.sub("<[^>]*>", "", document))
# Without the commas within numbers.
sys.stdout.buffer.write(re.sub(r"(?<=\d),(?=\d)", "", shown).encode())
