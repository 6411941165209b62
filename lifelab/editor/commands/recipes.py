"""How to make an object from gliders."""

from collections.abc import Callable
from functools import partial

from lifelab.analysis.known_patterns import name_of
from lifelab.catalogue.recipes import Product, Recipe, recipe_for
from lifelab.core import Grid, Pattern, Progress
from lifelab.editor.commands.ghost import GhostCommands
from lifelab.editor.runtime.events import Event
from lifelab.editor.state import EditorState

_ROOM_TO_WATCH = 12


class RecipeCommands:
    def __init__(self, editor: EditorState, ghost: GhostCommands) -> None:
        self._editor, self._ghost, self._worker = editor, ghost, editor.new_worker()
        # The Lab should search for the object of that name or apgcode.
        self.search_wanted = Event[str]()

    def look_up(self, load: Callable[[], Pattern] | None = None) -> None:
        """Offer the recipe for a pattern; by default for the object chosen in the list, the selection or the board."""
        tab, thing = self._editor.tab, self._editor.overlay.chosen_object
        if not load and not tab.frame:
            return
        board, area = tab.pattern, tab.area

        def work(progress: Progress) -> tuple[Product, Recipe]:
            pattern = (
                load() if load else Pattern(thing.tree, board.rule.plain.on(Grid())) if thing else board.inside(area)
            )
            product = Product.of(pattern, progress)
            return product, recipe_for(product, progress)

        self._editor.notices.watch(
            "Looking for a recipe…", self._worker.replace(work, lambda found: self._offer(*found))
        )

    def _offer(self, product: Product, recipe: Recipe) -> None:
        name = name_of(product.apgcode, product.rule) or product.apgcode
        choices = {"Search in the Lab": partial(self.search_wanted.emit, name)} if product.rule.is_life else {}
        if pattern := recipe.pattern:
            choices = {"Watch": partial(self.watch, pattern), "Place": partial(self._ghost.take, pattern)}
        self._editor.notices.tell(f"{recipe}.", choices)

    def watch(self, recipe: Pattern) -> None:
        self._editor.open(recipe, margin=_ROOM_TO_WATCH).send(lambda playback: playback.play(True))
