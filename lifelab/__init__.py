"""LifeLab: an editor and laboratory for Conway's Game of Life.

The names in `__all__` and the command line are the public interface; all modules are internal.
"""

from lifelab.analysis.classify.classification import Classification
from lifelab.api import classify, load, parse
from lifelab.core.errors import PatternError, PatternWarning
from lifelab.core.pattern import Pattern

__version__ = "0.1.0"
__all__ = ["Classification", "Pattern", "PatternError", "PatternWarning", "__version__", "classify", "load", "parse"]
