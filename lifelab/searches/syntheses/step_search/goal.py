"""What steps can be sought for."""

from lifelab.catalogue.recipes import Product
from lifelab.core import Pattern, PatternError, Progress
from lifelab.engines.kernels.steps.layout import MAX_OBJECT_SIDE
from lifelab.formats.codecs.apgcode import size_of


def goal_of(pattern: Pattern, progress: Progress) -> Product:
    """Raises PatternError unless the pattern is a small still life in Life."""
    goal = Product.of(pattern, progress)
    if not goal.rule.is_life:
        raise PatternError(f"the search for steps runs in Life, not in {goal.rule}")
    if not goal.apgcode.startswith("xs"):
        raise PatternError(f"the search for steps makes only still lifes, and {goal.words} is not one")
    if max(size_of(goal.apgcode)) > MAX_OBJECT_SIDE:
        raise PatternError(f"the search for steps has a limit of {MAX_OBJECT_SIDE} cells across")
    return goal
