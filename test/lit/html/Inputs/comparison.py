"""The page of `diff`, for the two versions of service.cpp."""

from browser import Page, expect
from reading import SITE, column, flame_labels, flame_row, sort_by


def hue_at(page: Page, x: float, y: float) -> str:
    """Of the flame graph, at fractions of its size."""
    # Chromium warns of repeated reads from one canvas, so this reads a copy.
    pixel = """(pen => {
      pen.drawImage(e, %f * e.width, %f * e.height - 8, 1, 1, 0, 0, 1, 1);
      return Array.from(pen.getImageData(0, 0, 1, 1).data);
    })(document.createElement('canvas').getContext('2d'))"""
    red, _, blue, _ = page.each("#flame", pixel % (x, y))[0]
    return "red" if red > blue + 40 else "blue" if blue > red + 40 else "grey"


def changes_in_a_table(page: Page) -> None:
    page.open("changes.html")
    cells = "Array.from(e.cells, cell => cell.textContent)"
    totals = page.each("#total-changes tr", cells)
    expect(totals[1][::3], ["allocations", "+30,000"])
    expect(column(page, "change")[:4], ["+586 KiB", "−512 KiB", "+4 KiB", "0"])
    expect(column(page, "percent")[:3], ["+150%", "−100%", "from 0"])
    expect(column(page, "status")[:3], ["changed", "removed", "added"])
    wanted = ["allocations", "20,000", "50,000", "+30,000", "+150%"]
    expect(page.each("#context .changes tr", cells)[1], wanted)
    page.click("#contexts tbody tr:nth-child(2)")
    expect(page.text(SITE), "removed")
    assert "The stack is that of the base." in page.text("#context")

    page.choose("#cost", "objects allocated")
    expect(column(page, "change")[0], "+30,000")
    sort_by(page, "base")
    expect(column(page, "base")[:3], ["20,000"] * 3)
    page.open("changes-by-site.html")
    expect(column(page, "line")[0], "scratchstate.cc:100")
    expect([column(page, "base")[0], column(page, "new")[0]], ["1.14 MiB", "1.72 MiB"])


def differential_flame_graph(page: Page) -> None:
    page.open("changes.html")
    # The versions were built in different folders, and still share their boxes.
    page.click("#onlyChanges")
    y = flame_row(page, "verify()")
    expect([hue_at(page, 0.4, y), hue_at(page, 0.9, y)], ["red", "blue"])
    page.point("#flame", 0.9, y)
    removed = ["removed()", "−512 KiB (−100%), 512 KiB → 0 B of bytes allocated"]
    expect(page.texts("#tooltip div"), removed)
    page.click("#flame", 0.1, y)
    expect(page.text("#matched"), "Found 1 context, +586 KiB")
    page.go(-2)
    page.search("decode")
    expect(hue_at(page, 0.9, flame_row(page, "decode()")), "grey")

    page.open("same.html", "#onlyChanges=true")
    expect(flame_labels(page), ["all", ""])
    expect(set(column(page, "change")), {"0"})


def dumps_of_one_run(page: Page) -> None:
    page.open("dumps.html")
    expect(page.each("#cost", "e.value"), ["bytes still live"])
    expect(page.text(SITE), "growLog")
    assert column(page, "change")[0].startswith("+")


CHECKS = [changes_in_a_table, differential_flame_graph, dumps_of_one_run]
