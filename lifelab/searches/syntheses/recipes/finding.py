"""Finding the cheapest recipe that the known steps give."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from lifelab.catalogue.recipes import MAX_OBJECTS, Product
from lifelab.catalogue.store import CatalogueStore, catalogue_if_usable
from lifelab.core import Pattern, PatternError, Progress, Rule
from lifelab.formats.codecs.apgcode import decode
from lifelab.searches.syntheses.pack_steps import has_pack, pack_steps_to
from lifelab.searches.syntheses.recipes.catalogued_steps import catalogued_steps, catalogued_steps_to
from lifelab.searches.syntheses.recipes.constellations import one_after_another
from lifelab.searches.syntheses.recipes.joining import join
from lifelab.searches.syntheses.recipes.paths import Link, LinksTo, cheapest_path
from lifelab.searches.syntheses.recipes.recipe import Recipe, RecipeStep, StepSource
from lifelab.searches.syntheses.recipes.schedule import StepFails
from lifelab.searches.syntheses.step import NOTHING, Step
from lifelab.searches.syntheses.steps.templates import steps_by_template
from lifelab.searches.syntheses.table import built_in_steps_to

# Templates are matched to at most this many objects for one recipe.
_MAX_OBJECTS_FITTED = 8


def recipe_for(product: Product, progress: Progress) -> Recipe:
    """The cheapest recipe found, whose product lands just where the given one stands."""
    with catalogue_if_usable() as catalogue:
        return _Finder(product.rule, catalogue, progress).recipe(product)


class _Found(NamedTuple):
    recipe: Recipe
    # It is empty if no recipe was found.
    path: list[Link]


class _Finder:
    """It keeps the links that it has read, and drops each one that turns out not to work."""

    def __init__(self, rule: Rule, catalogue: CatalogueStore | None, progress: Progress) -> None:
        self._rule = rule
        self._catalogue = catalogue if catalogue and catalogue.has_rule(rule) else None
        self._has_pack = rule.is_life and has_pack()
        self._progress = progress
        # These are all by apgcode.
        self._products: dict[str, Product] = {}
        self._links: dict[str, list[Link]] = {}
        self._building_links: dict[str, list[Link]] = {}
        self._piece_recipes: dict[str, list[_Found]] = {}
        self._failed: set[Link] = set()

    def recipe(self, product: Product) -> Recipe:
        def links_to(apgcode: str) -> list[Link]:
            links = self._links_to(apgcode)
            # The built-in steps and the pack's lead from empty space, but the user's may start from anything.
            is_only_catalogued = all(link.steps[0].source is StepSource.CATALOGUE for link in links)
            if apgcode == product.apgcode or is_only_catalogued:
                return links + self._building_links_to(apgcode)
            return links

        return self._cheapest(product, links_to).recipe

    def _cheapest(self, product: Product, links_to: LinksTo) -> _Found:
        """Templates are tried only where the stored steps lead nowhere, since matching them takes a moment."""
        self._products[product.apgcode] = product
        found = self._joined(product, links_to)
        if found.path or not self._rule.is_life:
            return found
        for apgcode in self._starts_behind(product.apgcode):
            for step in steps_by_template(apgcode, self._catalogued_steps, self._progress):
                self._links_to(step.product).append(Link.of(step, StepSource.TEMPLATES))
        return self._joined(product, links_to)

    def _joined(self, product: Product, links_to: LinksTo) -> _Found:
        def working_links_to(apgcode: str) -> list[Link]:
            return [link for link in links_to(apgcode) if link not in self._failed]

        while path := cheapest_path(product.apgcode, working_links_to):
            steps = [step for link in path for step in link.steps]
            try:
                return _Found(join(steps, product.pattern, product.words, self._progress), path)
            except StepFails as error:
                links_by_step = [link for link in path for _ in link.steps]
                self._failed.add(links_by_step[error.index])
        return _Found(Recipe(product.words), [])

    def _starts_behind(self, apgcode: str) -> list[str]:
        """An object that cannot be made, and the nearest of those from which stored steps would lead to it."""
        apgcodes = [apgcode]
        for each in apgcodes:
            starts = dict.fromkeys(link.start for link in self._links_to(each) if link not in self._failed)
            apgcodes += [start for start in starts if start not in apgcodes]
        return apgcodes[:_MAX_OBJECTS_FITTED]

    @cached_property
    def _catalogued_steps(self) -> list[Step]:
        return list(catalogued_steps(self._catalogue, self._progress)) if self._catalogue else []

    def _links_to(self, apgcode: str) -> list[Link]:
        self._progress.check()
        if apgcode not in self._links:
            self._links[apgcode] = list(self._read_links_to(apgcode))
        return self._links[apgcode]

    def _read_links_to(self, apgcode: str) -> Iterator[Link]:
        if self._rule.is_life:
            for step in built_in_steps_to(apgcode):
                yield Link.of(step, StepSource.BUILT_IN)
        if self._has_pack:
            for step in pack_steps_to(apgcode):
                yield Link.of(step, StepSource.PACK)
        if self._catalogue and (product := self._product_of(apgcode)):
            for step in catalogued_steps_to(self._catalogue, apgcode, product.census, self._rule, self._progress):
                yield Link.of(step, StepSource.CATALOGUE)

    def _product_of(self, apgcode: str) -> Product | None:
        """None if the code spells no cells, or the classifier gives up on them."""
        if apgcode not in self._products:
            try:
                self._products[apgcode] = Product.of(Pattern(decode(apgcode), self._rule), self._progress)
            except PatternError:
                return None
        return self._products[apgcode]

    def _building_links_to(self, apgcode: str) -> list[Link]:
        """The link that builds a constellation's objects one after another, if there is one."""
        if apgcode not in self._building_links:
            product = self._product_of(apgcode)
            steps = []
            if product and 1 < sum(product.census.values()) <= MAX_OBJECTS:
                steps = one_after_another(product.pattern, self._steps_for_piece, self._progress)
            self._building_links[apgcode] = [Link(NOTHING, tuple(steps))] if steps else []
        return self._building_links[apgcode]

    def _steps_for_piece(self, apgcode: str, rank: int) -> Sequence[RecipeStep]:
        """Each rank has the cheapest recipe whose last step no lower rank has used.

        A piece is not made by way of a constellation, which might hold that very piece.
        """
        ranked = self._piece_recipes.setdefault(apgcode, [])

        def unused_links_to(start: str) -> list[Link]:
            used = [found.path[-1] for found in ranked]
            return [link for link in self._links_to(start) if link not in used]

        if not (product := self._product_of(apgcode)):
            return ()
        if not ranked:
            ranked.append(self._cheapest(product, unused_links_to))
        while len(ranked) <= rank and ranked[-1].path:
            ranked.append(self._joined(product, unused_links_to))
        return ranked[rank].recipe.steps if rank < len(ranked) else ()
