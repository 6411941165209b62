"""`scripts/bench [SECTION...]`. Each section prints Markdown tables; docs/performance.md keeps the latest."""

import importlib
import sys

SECTIONS = (
    "peers",
    "engines",
    "marks",
    "window",
    "preview",
    "commands",
    "files",
    "classifier",
    "circuits",
    "routes",
    "sliding",
    "check",
    "design",
    "catalysts",
    "shaping",
    "hasslers",
    "ships",
    "matching",
    "catalogue",
    "queries",
    "soups",
    "laboratory",
    "variants",
    "states",
    "squares",
    "agreement",
)
# These take from minutes to an hour, and run only when named.
LONG_SECTIONS = (
    "collection",
    "verdicts",
    "library",
    "census",
    "walk",
    "endurance",
    "records",
    "packs",
    "recipes",
    "steps",
    "pack_guns",
    "workbench",
    "building",
)

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - {*SECTIONS, *LONG_SECTIONS}:
        sys.exit(f"unknown section {', '.join(unknown)}; choose from {', '.join(SECTIONS + LONG_SECTIONS)}")
    for name in sys.argv[1:] or SECTIONS:
        print(f"\n## {name}", flush=True)
        importlib.import_module(f"tests.benchmarks.{name}").main()
