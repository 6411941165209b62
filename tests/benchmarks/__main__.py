"""`scripts/bench [SECTION...]`. Each section prints Markdown tables; docs/performance.md keeps the latest."""

import importlib
import sys

SECTIONS = ("peers", "engines", "window", "files", "classifier", "catalogue", "laboratory", "agreement", "census")

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"unknown section {', '.join(unknown)}; choose from {', '.join(SECTIONS)}")
    for name in sys.argv[1:] or SECTIONS:
        print(f"\n## {name}", flush=True)
        importlib.import_module(f"tests.benchmarks.{name}").main()
