import re
from pathlib import Path

import lifelab


def test_scipy_is_imported_by_way_of_its_package():
    """`import scipy.ndimage` does not wait for a thread that is still importing SciPy, and then both imports fail."""
    dotted = re.compile(r"^\s*(import|from) scipy\.", re.MULTILINE)
    sources = Path(lifelab.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if dotted.search(path.read_text(encoding="utf-8"))] == []
