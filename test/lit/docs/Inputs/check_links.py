"""usage: check_links.py ROOT

Names each relative link in ROOT's README.md and docs/ whose file or heading
does not exist, and fails if there is one.
"""

import re
import sys
from collections import Counter
from pathlib import Path


def prose(page):
    """Returns the page without its blocks of code."""
    text = page.read_text(encoding="utf-8")
    return re.sub(r"^```.*?^```", "", text, flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """Yields the anchors that GitHub gives to the page's headings."""
    seen = Counter()
    for heading in re.findall(r"^#+ +(.*)", prose(page), re.MULTILINE):
        anchor = re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def links(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    inline = re.findall(r"\]\(([^)\s]+)", text)
    defined = re.findall(r"^\[[^]]+\]: +(\S+)", text, re.MULTILINE)
    return [link for link in inline + defined if not re.match(r"\w+:", link)]


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not anchor:
        return target.exists()
    return target.is_file() and anchor in anchors(target)


def main(root):
    pages = [root / "README.md", *sorted(root.glob("docs/**/*.md"))]
    failed = False
    for page in pages:
        for link in links(page):
            if not resolves(page, link):
                failed = True
                print(f"{page.relative_to(root)}: broken link: {link}")
    sys.exit(failed)


main(Path(sys.argv[1]))
