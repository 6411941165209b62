"""Steps to a still life that no table has, by the templates of known steps. This module loads no kernels until used."""

from collections.abc import Sequence

from lifelab.core import Progress
from lifelab.engines.warmup import prepare_kernels
from lifelab.searches.syntheses.step import Step
from lifelab.searches.syntheses.steps import TEMPLATE_KERNELS


def steps_by_template(apgcode: str, extra_steps: Sequence[Step], progress: Progress) -> list[Step]:
    """A chain of up to four new steps, in order, whose last makes the object. The engine has confirmed each.

    The first starts from something that the known steps make. Those are the built-in ones, those of the syntheses pack
    if it is installed, and the extra ones; the templates are cut from them all. The chain is empty if none is found
    that is cheaper than the known steps alone, and for anything but a still life.
    """
    if not apgcode.startswith("xs"):
        return []
    prepare_kernels(progress, *TEMPLATE_KERNELS)
    from lifelab.searches.syntheses.steps.fitting import fitted_steps_to
    from lifelab.searches.syntheses.steps.known_steps import known_steps

    return fitted_steps_to(apgcode, known_steps(extra_steps), progress)
