"""The choices and limits of the search for catalysts."""

MAX_CATALYSTS = 3
# The last generation that can be set for a first contact.
MAX_CONTACT = 500
# A search stops once it has this many results.
MAX_RESULTS = 100_000
# What the user may want of the results.
ANYTHING = "anything"
GLIDER = "glider"
NOTHING = "nothing"
COMES_BACK = "comeback"
FILTERS = (ANYTHING, GLIDER, NOTHING, COMES_BACK)
