"""The declaration of the search for a recipe in a soup."""

import re
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Annotated, Self

from lifelab.core import Pattern, PatternError, Progress, quoted
from lifelab.engines.warmup import prepare_kernels
from lifelab.formats.codecs.rle import rle_body
from lifelab.searches.parameters import BoardPattern, Choice, InForm, OnePattern, Seconds, Text, pattern_of
from lifelab.searches.soups.generator import SYMMETRIES, Soups
from lifelab.searches.specification import BoardInput, Mode, Page, UsageError
from lifelab.searches.syntheses.workbench.from_soup import INGREDIENT_KERNELS
from lifelab.searches.task import EMPTY, Task

if TYPE_CHECKING:
    from lifelab.searches.answer import Answer
    from lifelab.searches.results import Report, Row
    from lifelab.searches.syntheses.workbench.from_soup.plan import SoupRecipePlan

MAX_SOUPS = 100
_SOUP = BoardPattern("Pattern", "A soup, or any pattern that makes the object.", is_optional=True, in_form=InForm.NEVER)
_MAKE = OnePattern("Object", "What to make. Unless given, the rarest object that the soup leaves.", suggestion="mango")
_SEED = Text("Seed", "A soup's seed, such as lifelab8824; or with numbers, that of a search.", suggestion="lifelab")
_NUMBERS = Text("Numbers", "The numbers of that search's soups, such as 12, 345.", metavar="N,N", suggestion="402, 432")
_SYMMETRY = Choice("Symmetry", "The symmetry of the soups of that seed.", SYMMETRIES)


@dataclass(frozen=True)
class SoupRecipe(Task):
    """Isolate the reaction in which a soup makes an object, make its ingredients from gliders, and clean up."""

    name = "soup_recipe"
    title = "Soup to recipe"
    question = "Find the reaction in which a soup makes an object, and get gliders that do the same."
    menu_title = "From a Soup to a Recipe"
    words = "synthesise from a soup, isolate a reaction, ingredients"
    blurb = "Make what a soup made, from gliders."
    picture = ("o.oo....+.", ".oo.o....+", "o..o...+++", "oo.o......", "..oo..++..", "o.o.o.+.+.", "......+...")
    tag = "recipe"
    page = Page.RECIPE
    headings = ("Result",)
    extra_keys = ("cost", "steps", "soup", "reaction")
    catalogue_help = "Add the recipe to your catalogue."
    modes = (
        Mode("This board, for its rarest object"),
        Mode("This board, for an object", ("make",)),
        Mode("Soups of a search", ("make", "seed", "numbers", "symmetry")),
    )

    pattern: Annotated[Pattern, _SOUP] = EMPTY
    _: KW_ONLY
    make: Annotated[Pattern | str | None, _MAKE] = None
    seed: Annotated[str | None, _SEED] = None
    numbers: Annotated[str, _NUMBERS] = ""
    symmetry: Annotated[str, _SYMMETRY] = "C1"
    seconds: Seconds = 300

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.seed is not None and self.pattern.population:
            raise UsageError("give a soup or its seed, not both")
        if self.seed is None and self.numbers:
            raise UsageError("the numbers of soups need a seed")

    @property
    def subject(self) -> str:
        if isinstance(self.make, str):
            return self.make
        return super().subject or self.seed or ""

    def given_board(self, board: BoardInput) -> Self:
        return replace(self, pattern=board.pattern) if self.seed is None else self

    def soups(self) -> list[Pattern]:
        if self.seed is None:
            return [self.pattern]
        root, numbers = self.seed, self.numbers.replace(",", " ").split()
        if not numbers:
            # A soup depends only on its whole seed, so the last digit will do for its number.
            root, numbers = self.seed[:-1], [self.seed[-1:]]
        if not all(re.fullmatch(r"[0-9]{1,18}", number) for number in numbers):
            given = quoted(self.numbers.strip() or self.seed)
            raise PatternError(f"a soup is a seed and a whole number, such as lifelab and 8824, unlike {given}")
        if len(numbers) > MAX_SOUPS:
            raise PatternError(f"{len(numbers):,} soups are past the limit of {MAX_SOUPS}")
        series = Soups(root, self.symmetry, self.pattern.rule)
        return [replace(series.pattern(number), name=series.seed_of(number)) for number in map(int, numbers)]

    def plan(self, progress: Progress) -> "SoupRecipePlan":
        soups = self.soups()
        wanted = None if self.make is None else pattern_of(self.make)
        prepare_kernels(progress, *INGREDIENT_KERNELS)
        from lifelab.searches.syntheses.workbench.from_soup.plan import SoupRecipePlan

        return SoupRecipePlan(soups, wanted, self.seconds, progress)

    def rows_to_catalogue(self, outcome: "Answer") -> "list[Row]":
        return outcome.rows()[: len(outcome.solutions)]

    def report(self, outcome: "Answer") -> "Report":
        report = super().report(outcome)
        parts = outcome.rows()[len(outcome.solutions) :]
        lines = (f"  {row.title}, {row.subtitle}: {rle_body(row.load().plain.to_rle())}" for row in parts)
        return report._replace(lines=[*report.lines, *lines])
