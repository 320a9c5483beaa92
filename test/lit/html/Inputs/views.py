"""Each view of a profile's page, by itself."""

import json
from pathlib import Path

from browser import Page, expect
from hostile import MARKUP
from reading import OPEN_FRAME, SITE, column, flame_row, pane_figures, picture, sort_by


def totals_and_table(page: Page) -> None:
    page.open("shop.html")
    expect(page.text("#title"), "shop")
    expect(page.texts("#totals .value")[0:3:2], ["7.82 KiB", "2.94 KiB"])
    expect(column(page, "bytes"), ["3.91 KiB", "2.93 KiB", "1,000 B", "8 B"])
    sort_by(page, "bytes")
    expect(column(page, "bytes"), ["8 B", "1,000 B", "2.93 KiB", "3.91 KiB"])
    sort_by(page, "leaked")
    expect(column(page, "leaked"), ["2.93 KiB", "8 B", "0 B", "0 B"])
    page.click("#contexts tbody tr")
    expect(pane_figures(page)["leaked"], "2.93 KiB")
    page.press("ArrowDown")
    expect(page.text(SITE), "copyName")


def context_pane(page: Page) -> None:
    page.open("shop.html")
    stack = page.texts(".stack summary code")
    expect(stack[:4], ["obtain", "parseBody", "parse", "main"])
    expect(pane_figures(page)["allocations"], "100")
    sizes = ".histogram:first-child"
    bars = page.each(sizes + " .bars div", "e.title")
    expect(bars[0], "20 B to 31 B: 95 objects")
    expect(bars[-1], "256 B to 420 B: 5 objects")
    expect(page.texts(sizes + " .pair")[1:], ["p50≤ 31 B", "p90≤ 31 B", "p99≤ 420 B"])
    assert page.text(OPEN_FRAME + " .here").startswith("9APART void *obtain(")
    link = page.each(OPEN_FRAME + " a", "e.href")[0]
    assert link.startswith("vscode://file/") and "/shop.c:9:" in link, link
    page.choose("#editor", "Zed")
    expect(page.each(OPEN_FRAME + " a", "e.protocol"), ["zed:"])
    page.click(".stack details:nth-child(2) summary")
    assert "free(obtain(I < 95" in page.texts(OPEN_FRAME + " .here")[1]

    # Only the leaked copy was accessed, so its dot is apart from the others.
    page.click("#contexts tbody tr:last-child")
    where = "[e.offsetLeft / e.parentNode.clientWidth, "
    where += "e.offsetTop / e.parentNode.clientHeight]"
    x, y = page.each("#ring", where)[0]
    page.click("#contexts tbody tr")
    page.click("#plot", x, y)
    expect(page.text("#tooltip div"), "copyName")
    expect(page.text(SITE), "copyName")


def flame_graph(page: Page) -> None:
    page.open("shop.html")
    page.click("#flame", 0.01, flame_row(page, "parse"))
    expect(page.text("#flame-status"), "parse: 4.88 KiB, 62% of bytes allocated")
    expect(column(page, "bytes"), ["3.91 KiB", "1,000 B"])
    page.press("ArrowDown", "ArrowRight", "Enter")
    expect(column(page, "bytes"), ["1,000 B"])
    expect(pane_figures(page)["bytes"], "1,000 B")
    page.press("ArrowUp")
    assert page.text("#flame-status").startswith("parse: ")
    page.press("Escape")
    expect(len(column(page, "bytes")), 4)

    page.choose("#cost", "bytes leaked")
    expect(page.text("#flame-status"), "all: 2.94 KiB, 100% of bytes leaked")
    page.click("#flame", 0.01, flame_row(page, "fillCache"))
    page.click("#clear-zoom")
    expect(column(page, "leaked"), ["2.93 KiB", "8 B", "0 B", "0 B"])
    height = page.each("#flame", "e.clientHeight")
    page.click("#libraries")
    assert page.each("#flame", "e.clientHeight") > height


def search_and_theme(page: Page) -> None:
    page.open("shop.html")
    before = picture(page, "#flame")
    page.press("/")
    page.type("PARSE")
    expect(page.text("#matched"), "Found 2 contexts, 4.88 KiB (62%)")
    expect(column(page, "bytes"), ["3.91 KiB", "1,000 B"])
    assert picture(page, "#flame") != before
    page.type("(")
    expect(page.text("#contexts .range"), "None")

    background = "getComputedStyle(e).backgroundColor"
    light = page.each("body", background), picture(page, "#timeline")
    page.choose("#theme", "Dark")
    assert page.each("body", background) != light[0]
    assert picture(page, "#timeline") != light[1]


def partial_profiles(page: Page) -> None:
    page.open("top.html")
    expect(column(page, "bytes"), ["3.91 KiB"])
    assert "lists 1 of the contexts" in page.text("#notes")
    page.point("#flame", 0.9, 0.3)
    expect(page.texts("#tooltip div")[0], "(2 other contexts)")
    expect(page.texts("#tooltip div")[1], "3.91 KiB, 50% of bytes allocated")
    assert "APART" in Path("shop.html").read_text()
    assert "APART" not in Path("top.html").read_text()

    page.open("empty.html")
    expect(page.text("#context"), "There is no context to show.")
    page.open("old.html")
    expect(page.texts("#contexts [aria-sort=descending]"), ["density"])
    expect(pane_figures(page)["grown by realloc"], "not measured")
    assert "no timeline" in page.each("#timeline", "e.ariaLabel")[0]


def merged_profile(page: Page) -> None:
    page.open("two.html")
    data = json.loads(Path("two.json").read_text())
    accesses = sorted(c["accesses"]["total"] for c in data["contexts"])[::-1]
    sort_by(page, "accesses")
    page.click("#contexts .pager button:last-child")
    expect(page.text("#contexts .range"), "16–30 of 272")
    expect(column(page, "accesses"), [f"{count:,}" for count in accesses[15:30]])

    for row, peak in enumerate(column(page, "peak", "#processes")):
        page.click(f"#processes tbody tr:nth-child({row + 1})")
        expect(page.each("#process", "e.selectedIndex"), [row])
        assert page.each("#timeline", "e.ariaLabel")[0].startswith(f"peak {peak} near")
    expect(row, 1)


def struct_rows(page: Page) -> list[str]:
    cells = "Array.from(e.cells, cell => cell.textContent).join('|')"
    return list(page.each(".struct tbody tr", cells))


def struct_view(page: Page) -> None:
    page.open("shop.html")
    expect(page.texts(".struct"), [])

    page.open("detail.html")
    expect(page.text(".struct h3"), "Account[] 100 × 80 B")
    expect(
        struct_rows(page),
        [
            "0|1|Kind volatile char|0|100",
            "1|7|hole|0|0",
            "8|8|Balance volatile long|200|100",
            "16|56|Note char[56]|0|0",
            "cache line 1, from offset 64",
            "72|4|Visits volatile int|0|100",
            "76|4|padding|0|0",
        ],
    )
    figures = pane_figures(page)
    totals = [figures[name] for name in ("read", "written", "touched", "only written")]
    expect(totals, ["1.56 KiB", "1.27 KiB", "1.27 KiB", "500 B"])
    widths = page.each(".struct tbody tr:nth-child(3) i", "e.style.width")
    expect(widths, ["max(2px, 100%)", "max(2px, 50%)"])
    colours = []
    for theme in "Light", "Dark":
        page.choose("#theme", theme)
        colours += page.each(".struct i", "getComputedStyle(e).backgroundColor")
    expect(len(set(colours)), 4)

    page.click("#contexts tbody tr:nth-child(2)")
    expect(page.text(".struct h3"), "unknown type")
    page.click(".struct button")
    last = ["59|1|byte 59|0|60", "60|964|bytes 60–1023|0|0", "cache line 16"]
    expect(struct_rows(page)[-4:], [*last, "1024|976|bytes 1024–1999|–|–"])

    page.open("mixed.html")
    expect(page.text(".struct .caveat"), "Partial: covers 1 of 2 objects.")


def pool_objects(page: Page) -> None:
    page.open("detail.html")
    assert "1 pool context, which --pools shows" in page.text("#notes")
    assert page.text("#findings li button:disabled").startswith("pooled  detail.cpp:")
    page.open("pools.html")
    expect(page.text("h1"), "Pool objects of app")
    expect(pane_figures(page)["written"], "8 KiB")


def hostile_names(page: Page) -> None:
    page.open("hostile.html")
    expect(page.text("#title"), "<img src=x>")
    sites = page.texts("#contexts td code")
    expect(page.text(OPEN_FRAME + " .signature"), MARKUP)
    expect(sites[1], r"x\x1bc\xe2\x80\xa8\xef\xbf\xbf")
    expect(sites[2], "n" * 200 + "...")
    expect(page.text(OPEN_FRAME + " .here"), "1" + MARKUP + r"\x1b[2J\xff")
    assert "/a%20b%23%3F%3Ci%3E.c:1:" in page.each(OPEN_FRAME + " a", "e.href")[0]
    flame_row(page, MARKUP)
    expect(page.texts("img"), [])
    expect(len(page.texts("script")), 2)
    expect(page.each("html", "e.scrollWidth <= innerWidth"), [True])

    page.open("hostile.svg")
    assert MARKUP + ": 300 B (93%)" in page.texts("title")


def caveats(page: Page) -> None:
    page.open("shop.html")
    expect(page.texts("#caveats p"), [])
    page.open("full.html")
    assert "more stacks than max_contexts" in page.text("#caveats p")


def memory_over_time(page: Page) -> None:
    page.open("growth.html")
    expect(page.texts("#account th")[:2], ["resident", "live heap"])
    sites = [key.split()[0] for key in page.texts("#timeline-key .key")]
    expect(sites[:3], ["main", "growLog", "fillCache"])
    expect(column(page, "bytes", "#moments")[:2], ["7.81 MiB", "6 MiB"])

    page.click("#timeline", 0.2)
    assert page.text("#moments-note").startswith("Live at")
    expect(column(page, "bytes", "#moments")[0], "16 MiB")
    page.click("#timeline", 0.75)
    page.choose("#to", page.texts("#to option")[-1])
    assert page.text("#moments-note").startswith("What grew")
    expect(page.texts("#moments .name"), ["growLog"])
    page.click("#moments tbody tr")
    expect(page.text(SITE), "growLog")

    page.open("threads.html")
    expect(column(page, "name", "#threads")[:2], ["reader", "writer"])
    expect(column(page, "live", "#threads")[:2], ["234 KiB", "117 KiB"])
    page.open("old.html")
    for section in "#account", "#moments", "#threads":
        expect(page.each(section, "e.hidden"), [True])


CHECKS = [
    totals_and_table,
    context_pane,
    flame_graph,
    search_and_theme,
    partial_profiles,
    merged_profile,
    struct_view,
    pool_objects,
    hostile_names,
    caveats,
    memory_over_time,
]
