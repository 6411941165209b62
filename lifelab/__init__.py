"""LifeLab: an editor and laboratory for Conway's Game of Life.

The names in `__all__` and the command line are the public interface; all modules are internal.
"""

from lifelab.analysis.classify.classification import Classification
from lifelab.api import Pattern, classify, load, parse
from lifelab.core.errors import PatternError, PatternWarning

__all__ = ["Classification", "Pattern", "PatternError", "PatternWarning", "classify", "load", "parse"]
