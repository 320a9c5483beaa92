"""usage: explore.py chromium|firefox [CHECK]...

Uses the pages that page-works-in-a-browser.test has written to the current folder.
"""

import importlib
import sys

import comparison
import image
import views
import workflow

CHECKS = views.CHECKS + workflow.CHECKS + comparison.CHECKS + image.CHECKS

with importlib.import_module(sys.argv[1]).browse() as page:
    by_name = {check.__name__: check for check in CHECKS}
    for name in sys.argv[2:] or by_name:
        by_name[name](page)
