"""Checking a circuit, for scripts."""

from lifelab.api.arguments import Source, given
from lifelab.catalogue.checking import check_with_own_parts
from lifelab.circuits.faults.report import CheckReport
from lifelab.core import Progress


def check(pattern: Source) -> CheckReport:
    """Where a circuit first breaks, or that it is proved to work."""
    return check_with_own_parts(given(pattern, "check"), Progress())
