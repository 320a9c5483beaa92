"""Reads what a report's page shows."""

from browser import Page

SITE = "#context h2"
OPEN_FRAME = "#context details[open]"


def column(page: Page, title: str, table: str = "#contexts") -> list[str]:
    index = page.texts(f"{table} th").index(title) + 1
    return list(page.texts(f"{table} td:nth-child({index})"))


def sort_by(page: Page, title: str, table: str = "#contexts") -> None:
    index = page.texts(f"{table} th").index(title) + 1
    page.click(f"{table} th:nth-child({index}) button")


def pane_figures(page: Page) -> dict[str, str]:
    values = page.each("#context dd", "e.firstChild.textContent")
    return dict(zip(page.texts("#context dt"), values))


def flame_row(page: Page, function: str) -> float:
    """The height at which a function is at the flame graph's left edge."""
    labels = flame_labels(page)
    return (labels.index(function) + 0.5) / len(labels)


def flame_labels(page: Page) -> list[str]:
    """The names down the flame graph's left edge."""
    hover = """Array.from({length: e.clientHeight / 20}, (_, row) => {
      const {x, y} = e.getBoundingClientRect();
      const at = {clientX: x + 3, clientY: y + row * 20 + 10};
      e.dispatchEvent(new MouseEvent('mousemove', at));
      return document.querySelector('#tooltip div')?.textContent || '';
    })"""
    return list(page.each("#flame", hover)[0])


def is_in_sight(page: Page, selector: str) -> bool:
    """Whether the element's middle is in the window, and nothing covers it."""
    middle = "(r => [r.x + r.width / 2, r.y + r.height / 2])(e.getBoundingClientRect())"
    shows = f"e.contains(document.elementFromPoint(...{middle}))"
    return bool(page.each(selector, shows)[0])


def picture(page: Page, canvas: str) -> str:
    return str(page.each(canvas, "e.toDataURL()")[0])
