"""`lifelab ships`."""

from lifelab.cli.common import Json, Output, reporting, show
from lifelab.cli.design import Keep, RuleOption, Seconds, solved
from lifelab.cli.experiments import with_options_of
from lifelab.core import LIFE, Pattern
from lifelab.design.tasks import Ships


@with_options_of(Ships)
def command(
    task: Ships,
    rule: RuleOption = None,
    seconds: Seconds = None,
    output: Output = None,
    keeps: Keep = False,
    as_json: Json = False,
) -> None:
    """Search for a spaceship, row by row."""
    with reporting(as_json):
        show(solved(task, Pattern(rule=LIFE if rule is None else rule), seconds, output, keeps), as_json)
