"""The SVG flame graph of service.cpp."""

from browser import Page, expect

APPEND = "rect[data-name='storage::engine::WriteAheadLog::append']"
DECODE = "rect[data-name=decode]"


def image_zooms(page: Page) -> None:
    page.open("service.svg")
    expect(page.text(APPEND + " + text"), "append")
    page.point(APPEND)
    assert "::append(): 100 KiB" in page.text("#details")
    page.click(APPEND)
    for _ in "clicked", "reloaded":
        expect(page.each(APPEND, "e.getAttribute('width')"), ["1180.00"])
        expect(page.text(APPEND + " + text"), "storage::engine::WriteAheadLog::append")
        expect(page.each(DECODE, "e.parentNode.style.display"), ["none"])
        page.open("service.svg", page.evaluate("location.hash"))
    page.click("#unzoom")
    expect(page.text(APPEND + " + text"), "append")
    expect(page.each(DECODE, "e.parentNode.style.display"), [""])


def image_searches(page: Page) -> None:
    page.open("service.svg")
    page.press("/")
    page.type("^(de|en)c")
    expect(page.each(".match rect", "e.dataset.name"), ["decode", "encode"])
    expect(page.text("#matched"), "Matched: 32%, in the boxes that are drawn")
    # The layers are nested, and only the C++ library allocates outside of them.
    page.search("layer")
    assert page.text("#matched").startswith("Matched: 97%")
    page.search("append(")
    expect(len(page.texts(".match")), 1)


CHECKS = [image_zooms, image_searches]
