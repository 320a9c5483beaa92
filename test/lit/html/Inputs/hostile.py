"""Writes FOLDER/main.c, whose names and lines try to break out of a page."""

import sys
from pathlib import Path

MARKUP = "</script><!--<img src=x onerror=alert(1)>]]>&amp;'"


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    odd = folder / "a b#?<i>.c"
    odd.write_bytes(MARKUP.encode() + b"\x1b[2J\xff\r\n")
    (folder / "main.c").write_text(
        f"""#include <stdlib.h>
void *volatile Kept;
void markup(void) __asm__("{MARKUP}");
void bytes(void) __asm__("x\\33c\\u2028\\uffff");
void {'n' * 100_000}(void) {{ Kept = malloc(1); }}
void bytes(void) {{ Kept = malloc(20); }}
#line 1 "{odd}"
void markup(void) {{ Kept = malloc(300); }}
int main(void) {{ markup(); bytes(); {'n' * 100_000}(); }}
"""
    )


if __name__ == "__main__":
    main()
