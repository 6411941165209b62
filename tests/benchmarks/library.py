"""Not timings: whether every entry of the library is what is stored of it. The tests take only a sample."""

from lifelab.analysis.machines.measuring import measure_library
from lifelab.circuits.tracks.library import StoredPart, library_parts, measure_library_parts
from tests.analysis.test_library_components import FACTS, is_listed_alone
from tests.analysis.test_objects import PERIODIC_KINDS, entries_of, expected_verdict_on, verdict_on
from tests.benchmarks.measuring import heading, row, warm_up


def report(claim, holds_by_name):
    failures = [name for name, holds in holds_by_name.items() if not holds]
    row(claim, f"{len(holds_by_name) - len(failures):,} of {len(holds_by_name):,}", ", ".join(failures) or "none")


def main():
    warm_up()
    heading("Claim", "Holds for", "Failures")
    for kind in PERIODIC_KINDS:
        agrees = {known.name: verdict_on(known) == expected_verdict_on(known) for known in entries_of(kind)}
        report(f"The classifier agrees with the entry of each {kind}", agrees)
    report("A component has its stored facts", {each.name: each == FACTS[each.name] for each in measure_library()})
    report("A component is listed as one", {name: is_listed_alone(name) for name in FACTS})
    stored = {name: StoredPart.of(part) for name, part in library_parts().items()}
    measured = {part.name: StoredPart.of(part) for part in measure_library_parts()}
    report("A track's part is as stored", {name: stored.get(name) == measured.get(name) for name in stored | measured})
