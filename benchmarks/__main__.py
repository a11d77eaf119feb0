"""`python -m benchmarks [SECTION...]` prints the tables of the two benchmark pages in docs/."""

import sys
from importlib import import_module

SECTIONS = (
    "rendering",
    "releases",
    "serial",
    "scaling",
    "trailer",
    "formats",
    "filters",
    "tools",
    "packing",
    "importing",
    "checking",
    "reels",
    "calls",
)

for section in sys.argv[1:] or SECTIONS:
    if section not in SECTIONS:
        sys.exit(f"unknown section {section}; choose from {', '.join(SECTIONS)}")
    import_module(f"benchmarks.{section}").main()
