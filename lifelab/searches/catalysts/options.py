"""The choices and limits of the search for catalysts."""

from lifelab.core import PatternError

USUAL_CATALYSTS = ("block", "eater 1", "boat", "tub")
MAX_CATALYSTS = 6
# A catalyst must be whole this soon after its first contact, and then stay whole for the second number.
RECOVERY_GENERATIONS = 20
HOLD_GENERATIONS = 10
# The last generation that can be set for a first contact.
MAX_CONTACT = 500
# A search stops once it has this many results.
MAX_RESULTS = 100_000
# What the user may want of the results.
ANYTHING = "anything"
GLIDER = "glider"
NOTHING = "nothing"
COMES_BACK = "comeback"
SIGNAL = "signal"
FILTERS = (ANYTHING, SIGNAL, GLIDER, NOTHING, COMES_BACK)


def share_in_words(fraction: float) -> str:
    """What follows the summary of a search that has run out of time."""
    return f", in the {fraction:.0%} of the search that there was time for"


def check_limits(count: int, *contacts: int) -> None:
    for contact in contacts:
        if not 1 <= contact <= MAX_CONTACT:
            raise PatternError(f"the last contact is at a generation from 1 to {MAX_CONTACT}, not {contact}")
    if not 1 <= count <= MAX_CATALYSTS:
        raise PatternError(f"from 1 to {MAX_CATALYSTS} catalysts can be tried at once, not {count}")
