"""How the views of a profile's page work together. See service.cpp for the figures."""

import json
from pathlib import Path

from browser import Page, expect
from reading import SITE, column, flame_labels, flame_row, is_in_sight, pane_figures
from reading import picture, sort_by

MARKED = "#contexts [aria-current=true]"
CHURN = "60,000 short-lived allocations"


def click_finding(page: Page, title: str) -> None:
    titles = page.texts("#findings li strong")
    index = next(at for at, each in enumerate(titles) if each.startswith(title))
    page.click(f"#findings li:nth-child({index + 1}) button")


def view_of(page: Page) -> list[object]:
    menus = page.each("#search, #cost, #group-by", "e.value")
    texts = page.texts("#context, #contexts table, #chips, #matched")
    return [menus, texts, page.texts(MARKED), flame_labels(page)]


def address_holds_the_view(page: Page) -> None:
    page.open("service.html")
    steps = [view_of(page)]
    page.press("/")
    page.type("code")
    steps.append(view_of(page))
    sort_by(page, "allocations")
    steps.append(view_of(page))
    page.click("#contexts tbody tr:nth-child(2)")
    steps.append(view_of(page))
    page.choose("#group-by", "line")
    steps.append(view_of(page))
    page.click("#flame", 0.01, flame_row(page, "serve()"))
    steps.append(view_of(page))
    expect(len({json.dumps(step) for step in steps}), len(steps))
    link = page.evaluate("location.hash")

    # The four keys of the search are one step.
    for step in reversed(steps[:-1]):
        page.go(-1)
        expect(view_of(page), step)
    page.go(3)
    expect(view_of(page), steps[3])
    to_context = page.evaluate("location.hash")
    for fragment, step in (link, steps[-1]), (to_context, steps[3]):
        page.open("service.html", fragment)
        expect(view_of(page), step)

    nonsense = "context=999&zoom=1e9&finding=-1&cost=x&groupBy=constructor&range=2,1"
    page.open("service.html", f"#{nonsense}&sort=constructor&process=7")
    expect(view_of(page), steps[0])


def finding_selects_its_contexts(page: Page) -> None:
    page.open("service.html", "#query=sessions")
    click_finding(page, CHURN)
    expect(pane_figures(page)["allocations"], "60,000")
    assert "This finding has 3 contexts, added up." in page.text("#context")
    expect(column(page, "allocations"), ["20,000"] * 3)
    expect(len(page.texts(MARKED)), 3)
    sizes = page.each(".histogram .bars div", "e.title")
    expect(sizes[0], "20 B to 20 B: 60,000 objects")
    callers = [each.split()[-1] for each in page.texts(".members .site .faint")]
    expect(sorted(callers), ["decode", "encode", "verify"])
    page.click(".members button")
    expect(pane_figures(page)["allocations"], "20,000")
    page.click("#context h2 ~ button")
    expect(pane_figures(page)["allocations"], "60,000")
    page.click("#clear-finding")
    assert len(column(page, "allocations")) > 3

    findings = json.loads(Path("service.json").read_text())["findings"]
    titles = [finding["title"] for finding in findings]
    listed = "#findings li:not([hidden]) strong"
    assert len(titles) > 5
    expect(page.texts(listed), titles[:5])
    page.click("#all-findings")
    expect(page.texts(listed), titles)
    page.open("service.html", f"#finding={len(titles) - 1}")
    expect(page.texts(listed), titles)
    expect(page.text(SITE), titles[-1])

    page.open("service-top.html")
    click_finding(page, CHURN)
    assert "cover 1 context of the finding's 3." in page.text("#context")


def table_groups(page: Page) -> None:
    page.open("service.html")
    expect(column(page, "bytes")[0], "512 KiB")
    page.choose("#group-by", "line")
    expect(column(page, "line")[0], "scratchstate.cc:100")
    expect(column(page, "bytes")[0], "1.14 MiB")
    expect(column(page, "contexts")[0], "3")
    expect(pane_figures(page)["allocations"], "60,000")

    page.choose("#group-by", "function")
    sort_by(page, "leaked")
    page.click("#contexts tbody tr")
    expect(page.text(SITE), "leak")
    expect([column(page, "leaked")[0], column(page, "contexts")[0]], ["264 KiB", "6"])

    page.open("detail.html", "#groupBy=type")
    expect(column(page, "type"), ["Account", "unknown type"])
    page.open("shop.html")
    assert "type" not in page.texts("#group-by option")


def search_finds_lines_types_and_fields(page: Page) -> None:
    page.open("service.html")
    for query, found in ("state.cc:100", 3), ("STATE.cc:100:5", 3), ("state.cc:10", 0):
        page.search(query)
        expect(len(column(page, "bytes")), found)
    page.open("detail.html")
    for query in "account", "Account::Balance", "visits":
        page.search(query)
        expect(page.texts("#contexts td .name"), ["typed"])
    expect(page.texts(".struct mark"), ["Visits"])


def no_false_zeros(page: Page) -> None:
    page.open("processes.html")
    peaks = dict(zip(column(page, "bytes"), column(page, "peak")))
    expect(peaks, {"1 MiB": "1 MiB", "10 B": "0 B", "8 KiB": "–", "4 KiB": "–"})
    leaks = dict(zip(column(page, "bytes"), column(page, "leaked")))
    expect([leaks["4 KiB"], leaks["8 KiB"]], ["4 KiB kept", "0 B"])
    page.click("#contexts tbody tr:nth-child(2)")
    expect(pane_figures(page)["peak"], "–")
    assert "Only the process with the highest peak" in page.text("#context")

    page.open("running.html")
    expect(column(page, "live"), ["0 B", "4 KiB"])
    assert "4 KiBin 1 object; libraries keep 4 KiB of it" in page.text("#totals")


def views_share_selection_and_filter(page: Page) -> None:
    page.open("two.html", "#context=200")
    expect(page.text("#contexts .range"), "196–210 of 272")
    expect(len(page.texts(MARKED)), 1)

    page.open("service.html")
    page.click("#flame", 0.01, flame_row(page, "serve()"))
    page.click("#contexts tbody tr:nth-child(3)")
    chosen, rows = page.text("#context"), column(page, "bytes")
    page.click("#libraries")
    expect([page.text("#context"), column(page, "bytes")], [chosen, rows])
    expect(page.texts("#chips span"), ["in serve"])
    page.search("scratch")
    expect(len(page.texts(MARKED)), 1)
    page.search("leak")
    assert page.text("#context").startswith("serve6 matching contexts, added up")

    page.open("growth.html")
    before = picture(page, "#timeline")
    page.search("growLog")
    expect(page.texts("#moments .name"), ["growLog"])
    expect(len(page.texts("#moments [aria-current=true]")), 1)
    assert picture(page, "#timeline") != before


def matches_are_revealed(page: Page) -> None:
    page.open("service.html", "#foldTrunk=false")
    assert not any("dig" in label for label in flame_labels(page))
    page.search("dig")
    row = flame_labels(page).index("void dig<1>()")
    top, height = page.each("#flame-view", "[e.scrollTop, e.clientHeight]")[0]
    assert 0 < top <= row * 20 < top + height, (top, row)

    page.open("service.html", "#query=reserve")
    assert any("::reserve(" in label for label in flame_labels(page))
    expect(page.texts(".stack .match .name"), ["std::vector::reserve"])
    assert page.text(".found").startswith("Found in the stack: std::vector::reserve")


def trunk_is_folded(page: Page) -> None:
    page.open("service.html")
    labels = flame_labels(page)
    expect(labels[:2], ["all", "20 shared frames: main … layer"])
    expect(labels[3], "serve()")
    page.click("#flame", 0.5, flame_row(page, labels[1]))
    expect(flame_labels(page).index("serve()"), 22)

    # An eighth of the peak is the C++ library's own, so nothing is shared by all.
    page.open("service.html", "#cost=peak")
    expect(page.text("#flame-hidden"), "↑ 9 rows")


def struct_highlights(page: Page) -> None:
    def kinds() -> dict[str, str]:
        row = "[e.querySelector('code').textContent, e.className]"
        return dict(page.each(".struct tr:has(code)", row))

    page.open("detail.html")
    wanted = {"Kind": "unread", "Balance": "", "Note": "idle", "Visits": "unread"}
    expect(kinds(), wanted)
    legend = ["never read or written", "written, never read", "hole or padding"]
    expect(page.texts(".legend .key"), legend)
    colours = page.each(".struct tr:has(code)", "getComputedStyle(e).backgroundColor")
    expect(len(set(colours)), 3)

    page.open("service.html", "#query=_M_color")
    expect([kinds()["_M_color"], kinds()["_M_parent"]], ["system", "system"])
    assert "not all counted" in page.text(".legend .system")


def small_windows(page: Page) -> None:
    clipped = "e.scrollWidth > e.clientWidth"
    for width in 1280, 900:
        page.resize(width, 720)
        for name in "service.html", "changes.html", "growth.html":
            page.open(name)
            assert not any(page.each("html, #contexts .scroll", clipped)), name
    assert not is_in_sight(page, SITE)
    page.click("#contexts tbody tr:nth-child(3)")
    assert is_in_sight(page, SITE) and is_in_sight(page, MARKED)
    page.click("#close")
    assert not is_in_sight(page, SITE)
    page.resize(1440, 900)


def terms_are_explained(page: Page) -> None:
    page.open("service.html")
    terms = dict(zip(page.texts("#terms dt"), page.texts("#terms dd")))
    assert "before its next allocation" in terms["temporary"]
    heads = page.each("#contexts th", "[e.textContent, e.title]")
    for name, meaning in heads + page.each("#context abbr", "[e.textContent, e.title]"):
        expect(meaning, terms[name])
    expect(len(page.texts("#totals abbr")), len(page.texts("#totals dt")))


# As WCAG 2 defines it. A canvas turns any notation of a colour into bytes.
CONTRAST = """(() => {
  const pen = document.createElement('canvas')
    .getContext('2d', {willReadFrequently: true});
  const luminance = colour => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = Array.from(pen.getImageData(0, 0, 1, 1).data, byte => byte / 255)
      .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  let under = e;
  while (getComputedStyle(under).backgroundColor === 'rgba(0, 0, 0, 0)')
    under = under.parentNode;
  const ratio = luminance(getComputedStyle(e).color) /
    luminance(getComputedStyle(under).backgroundColor);
  return [Math.max(ratio, 1 / ratio), e.className];
})()"""


def contrast_is_enough(page: Page) -> None:
    for name in "two.html", "changes.html", "detail.html":
        page.open(name)
        for dark in "false", "true":
            page.each("html", f"e.classList.toggle('dark', {dark})")
            texts = ".badge, .faint, .more-cost, .less-cost, #findings li button"
            worst = min(page.each(texts, CONTRAST))
            assert worst[0] >= 4.5, (name, dark, worst)


CHECKS = [
    address_holds_the_view,
    finding_selects_its_contexts,
    table_groups,
    search_finds_lines_types_and_fields,
    no_false_zeros,
    views_share_selection_and_filter,
    matches_are_revealed,
    trunk_is_folded,
    struct_highlights,
    small_windows,
    terms_are_explained,
    contrast_is_enough,
]
