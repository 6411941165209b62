"""What a hunt keeps of its finds: families of variants, which are one reaction with different catalysts."""

from dataclasses import dataclass

from lifelab.searches.hasslers.hunt.work import HuntFind

# A common reaction has variants without end, so only the smallest are kept.
_MAX_VARIANTS = 5
# Queen bees alone make more families of period 30 than anybody would look at.
_MAX_FAMILIES_OF_A_PERIOD = 500


@dataclass(frozen=True)
class Family:
    # The apgcode of the first variant that was found.
    key: str
    # The smallest first.
    variants: tuple[HuntFind, ...]

    @property
    def period(self) -> int:
        return self.variants[0].oscillator.period


@dataclass(frozen=True)
class HuntState:
    shards: int = 0
    families: tuple[Family, ...] = ()


def with_find(families: tuple[Family, ...], find: HuntFind) -> tuple[tuple[Family, ...], Family | None]:
    """The families with one more find, and its own family. That is None if the find adds nothing."""
    oscillator = find.oscillator
    of_its_period = [(index, each) for index, each in enumerate(families) if each.period == oscillator.period]
    if any(variant.oscillator.apgcode == oscillator.apgcode for _, each in of_its_period for variant in each.variants):
        return families, None
    for index, family in of_its_period:
        if any(oscillator.is_variant_of(variant.oscillator) for variant in family.variants):
            variants = sorted([*family.variants, find], key=lambda each: each.oscillator.cells)[:_MAX_VARIANTS]
            if find not in variants:
                return families, None
            grown = Family(family.key, tuple(variants))
            return (*families[:index], grown, *families[index + 1 :]), grown
    if len(of_its_period) >= _MAX_FAMILIES_OF_A_PERIOD:
        return families, None
    new = Family(oscillator.apgcode, (find,))
    return (*families, new), new
