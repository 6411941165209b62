"""Runs every component of the library, and writes what it does into patterns/.

The files are component-facts.tsv, track-parts.jsonl and spare-eaters.json.

Run it after adding a row to patterns/components.tsv or a file to patterns/components, or after a change to how
reactions are followed.
"""

import csv

from lifelab.analysis.component_facts import FACTS_PATH, ComponentFacts, component_facts
from lifelab.analysis.machines.measuring import measure_library
from lifelab.circuits.tracks.library import measure_library_parts, store_library_parts


def main() -> None:
    rows = [facts.as_row() for facts in measure_library()]
    with FACTS_PATH.open("w", encoding="utf-8", newline="") as table:
        csv.writer(table, delimiter="\t", lineterminator="\n").writerows([ComponentFacts._fields, *rows])
    component_facts.cache_clear()
    store_library_parts(list(measure_library_parts()))
    print(f"{len(rows)} components are in {FACTS_PATH}")


if __name__ == "__main__":
    main()
