"""What a test can do to a page with real input, in any browser."""

import json
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

# A browser has no business with the desktop's message buses.
NO_BUSES = {f"DBUS_{bus}_BUS_ADDRESS": "disabled:" for bus in ("SYSTEM", "SESSION")}


def expect(found: Any, wanted: Any) -> None:
    assert found == wanted, f"expected {wanted!r}, found {found!r}"


class Page(ABC):
    def __init__(self) -> None:
        self.last_id = 0
        self.events: list[Any] = []
        self.opened: list[str] = []

    @abstractmethod
    def evaluate(self, code: str) -> Any:
        """The value of an expression, or of the promise that it gives."""

    @abstractmethod
    def resize(self, width: int, height: int) -> None:
        """Sets the size of the viewport."""

    @abstractmethod
    def navigate(self, url: str) -> None:
        """Returns when the page has loaded."""

    @abstractmethod
    def move_mouse(self, x: float, y: float) -> None:
        """Takes a position in the viewport."""

    @abstractmethod
    def press_mouse(self, x: float, y: float) -> None:
        """Clicks where the mouse was moved to."""

    @abstractmethod
    def press_key(self, key: str) -> None:
        """Takes a character, or a name such as "Enter"."""

    @abstractmethod
    def screenshot(self) -> str:
        """A PNG image of the viewport, in Base64."""

    @abstractmethod
    def complaints(self) -> list[Any]:
        """Whatever reached the console, and every request but for the pages."""

    def settle(self) -> None:
        """Waits until the charts are drawn."""
        self.evaluate(
            "new Promise(f => requestAnimationFrame(() => requestAnimationFrame(f)))"
        )

    def open(self, path: str, fragment: str = "") -> None:
        """Loads the page afresh, even if it is open."""
        self.opened.append(f"{Path(path).resolve().as_uri()}?{len(self.opened)}")
        self.navigate(self.opened[-1] + fragment)
        self.settle()

    def go(self, steps: int) -> None:
        """Goes back or forward within the page's own history."""
        wait = f"onpopstate = () => f(); history.go({steps});"
        self.evaluate("new Promise(f => {" + wait + "})")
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
        self.move_mouse(**at)
        return at

    def click(self, selector: str, x: float = 0.5, y: float = 0.5) -> None:
        self.press_mouse(**self.point(selector, x, y))
        self.settle()

    def focus(self, selector: str) -> None:
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")

    def press(self, *keys: str) -> None:
        for key in keys:
            self.press_key(key)
        self.settle()

    def type(self, text: str) -> None:
        self.press(*text)

    def search(self, text: str) -> None:
        """Replaces the query, as pasting would."""
        paste = "e.dispatchEvent(new Event('input'))"
        self.each("#search", f"(e.value = {json.dumps(text)}, {paste})")
        self.settle()

    def choose(self, selector: str, label: str) -> None:
        """Goes down a menu with the keyboard."""
        self.focus(selector)
        labels = self.texts(selector + " option")
        steps = labels.index(label) - self.each(selector, "e.selectedIndex")[0]
        self.press(*["ArrowDown" if steps > 0 else "ArrowUp"] * abs(steps))
