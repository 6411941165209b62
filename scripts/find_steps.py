"""Searches for the steps of glider syntheses, and writes the built-in table, patterns/steps.tsv.

The search goes on from its checkpoint, which is in LifeLab's folder; without one it begins with the table as it is.
The same rounds from the same beginning give the same table, on any number of cores. A recipe of the table stays until
the search beats it, and so do those of oscillators, ships and constellations, for which it does not look.
"""

import argparse
import sys
from contextlib import closing

from lifelab.core import Progress
from lifelab.searches.runner import run_plan
from lifelab.searches.syntheses.steps.boards import boards_of
from lifelab.searches.syntheses.steps.records import records_of
from lifelab.searches.syntheses.steps.survey.plan import SurveyPlan, wanted_still_lifes
from lifelab.searches.syntheses.steps.survey.publishing import rows_for_table
from lifelab.searches.syntheses.table import TABLE, read_table, write_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", type=int, help="how many more rounds to search, of some core-minutes each")
    parser.add_argument("--workers", type=int, help="how many cores to use; all unless given")
    arguments = parser.parse_args()
    progress = Progress()
    present = read_table()
    plan = SurveyPlan(boards_of(wanted_still_lifes(progress)), records_of(present))
    with closing(run_plan(plan, progress, arguments.workers)) as outcomes:
        outcome = next(outcomes)
        for _ in range(arguments.rounds):
            outcome = next(later for later in outcomes if later.stock is not outcome.stock)
            print(outcome.summary, outcome.warning, file=sys.stderr)
    rows = rows_for_table(outcome.stock, present, progress)
    write_table(rows, TABLE)
    print(f"{len(rows):,} steps are in {TABLE.name}", file=sys.stderr)


if __name__ == "__main__":
    main()
