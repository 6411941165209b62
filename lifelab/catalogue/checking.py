"""Checking a circuit whose parts may be the user's own."""

from lifelab.analysis.budget import Budget
from lifelab.catalogue.machines import catalogued_machines
from lifelab.circuits.faults.checker import check_circuit, require_checkable
from lifelab.circuits.faults.report import CheckReport
from lifelab.core import Pattern, Progress


def check_with_own_parts(pattern: Pattern, progress: Progress) -> CheckReport:
    require_checkable(pattern)
    own = catalogued_machines(pattern.rule, Budget(progress=progress)).machines
    return check_circuit(pattern, progress, own.components)
