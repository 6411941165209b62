# The public names. Type checkers read this file, and so does `lazy_loader` when the package is imported.
import typing

from .analysis.classify.classification import Classification as Classification
from .api.catalogue import Catalogue as Catalogue
from .api.checking import check as check
from .api.circuits import fill as fill
from .api.circuits import lanes as lanes
from .api.circuits import slide as slide
from .api.desktop import desktop as desktop
from .api.matching import find as find
from .api.matching import replace as replace
from .api.packs import Packs as Packs
from .api.parts import parts as parts
from .api.patterns import classify as classify
from .api.patterns import compare as compare
from .api.patterns import convert as convert
from .api.patterns import forum as forum
from .api.patterns import info as info
from .api.patterns import load as load
from .api.patterns import parse as parse
from .api.patterns import recipe as recipe
from .api.patterns import rewind as rewind
from .api.patterns import run as run
from .api.photos import photo as photo
from .api.scripts import script as script
from .core import Pattern as Pattern
from .core import PatternError as PatternError
from .core import PatternWarning as PatternWarning

__version__: str

# The functions of the searches.
def __getattr__(name: str) -> typing.Any: ...
