"""How to make an object from gliders: finding its recipe, and watching, placing and exporting that."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lifelab.analysis.known_patterns import name_of
from lifelab.catalogue.recipes import Product
from lifelab.core import Grid, Pattern, PatternError, Progress, counted, short_number
from lifelab.editor import edits
from lifelab.editor.commands.exports import ExportCommands
from lifelab.editor.commands.ghost import GhostCommands
from lifelab.editor.commands.searches import SearchCommands, SearchRequest
from lifelab.editor.commands.view import ViewCommands
from lifelab.editor.notices import Choices
from lifelab.editor.search_run import SearchRun
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.searches.answer import Answer
from lifelab.searches.syntheses.recipes.finding import recipe_for
from lifelab.searches.syntheses.recipes.placing import Exchange, exchange_on
from lifelab.searches.syntheses.recipes.recipe import Recipe, save_recipe
from lifelab.searches.syntheses.step_search.searching_on import why_not_searchable
from lifelab.searches.syntheses.step_search.task import StepSearch

_ROOM_TO_WATCH_CELLS = 8
# The built-in recipes already have nearly all that three gliders make.
_GLIDERS_TO_SEARCH_WITH = 4


@dataclass(frozen=True, eq=False)
class ShownRecipe:
    """A recipe with steps. It shows with the tab in which it was asked for, and with those in which it is watched."""

    recipe: Recipe
    # All its gliders.
    pattern: Pattern
    tab: Tab
    # The generation in which its product stood on that tab's board; None if it never did.
    generation: int | None


class _LookedUp(NamedTuple):
    product: Product
    recipe: Recipe
    is_on_board: bool
    takes_step_search: bool


class RecipeCommands:
    def __init__(
        self,
        editor: EditorState,
        ghost: GhostCommands,
        view: ViewCommands,
        exports: ExportCommands,
        searches: SearchCommands,
    ) -> None:
        self._editor = editor
        self._ghost = ghost
        self._view = view
        self._exports = exports
        self._searches = searches
        self._worker = editor.new_worker()
        self._shown: dict[Tab, ShownRecipe] = {}
        # For each tab that plays one step, which that is.
        self._watched: dict[Tab, int] = {}
        # The search that "Search for one" has started, until its recipe is shown.
        self._step_search: SearchRun[Answer] | None = None
        editor.tab_closed.connect(self._forget)
        editor.tab_switched.connect(self._show_what_was_found)

    @property
    def shown(self) -> ShownRecipe | None:
        """The current tab's recipe."""
        return self._shown.get(self._editor.tab)

    @property
    def watched_step(self) -> int | None:
        """The step that the current tab plays, counted from 0."""
        return self._watched.get(self._editor.tab)

    def look_up(self, load: Callable[[], Pattern] | None = None, from_soups: SearchRequest | None = None) -> None:
        """Show the recipe for a pattern; by default for the object chosen in the list, the selection or the board.

        The search `from_soups` is started if none is known, and otherwise offered.
        """
        tab = self._editor.tab
        chosen = self._editor.overlay.chosen_object
        if not load and not tab.frame:
            return
        board = tab.pattern
        area = tab.area

        def work(progress: Progress) -> _LookedUp:
            if load:
                pattern = load()
            elif chosen:
                pattern = Pattern(chosen.tree, board.rule.plain.on(Grid()))
            else:
                pattern = board.inside(area)
            product = Product.of(pattern, progress, may_be_scattered=True)
            is_on_board = not product.pattern.alive - board.alive
            takes_step_search = not why_not_searchable(product, progress)
            return _LookedUp(product, recipe_for(product, progress), is_on_board, takes_step_search)

        def answer(found: _LookedUp) -> None:
            self._show(found.recipe, tab, board.generation if found.is_on_board else None)
            if from_soups:
                self._search_soups(found.recipe, from_soups)
            elif not found.recipe.steps:
                self._offer_search(found)

        self._editor.notices.watch("Looking for a recipe…", self._worker.replace(work, answer))

    def show(self, recipe: Recipe) -> None:
        """Show a recipe that was made elsewhere with the current tab. Placing it takes it in hand."""
        self._show(recipe, self._editor.tab, None)

    def _show(self, recipe: Recipe, tab: Tab, generation: int | None) -> None:
        editor = self._editor
        self._forget(tab)
        if recipe.pattern and tab in editor.tabs:
            self._shown[tab] = ShownRecipe(recipe, recipe.pattern, tab, generation)
            if tab is editor.tab:
                editor.board_wanted.emit()
        editor.changed.emit()

    def _search_soups(self, known: Recipe, request: SearchRequest) -> None:
        start = partial(self._searches.requested.emit, request)
        if known.steps:
            self._editor.notices.tell(f"{known}.", {"Search its soups for a cheaper recipe": start})
        else:
            start()

    def _offer_search(self, found: _LookedUp) -> None:
        product = found.product
        choices: Choices = {}
        if found.takes_step_search:
            choices = {"Search for one": partial(self._search_for_steps, product.pattern)}
        elif product.rule.is_life and not product.apgcode.startswith("ov_"):
            name = name_of(product.apgcode, product.rule) or product.apgcode
            request = SearchRequest("collisions", {"make": name, "gliders": _GLIDERS_TO_SEARCH_WITH})
            choices = {"Search for one": partial(self._searches.requested.emit, request)}
        self._editor.notices.tell(f"{found.recipe}, though there may be one.", choices)

    def _search_for_steps(self, pattern: Pattern) -> None:
        self._step_search = self._searches.start(StepSearch(pattern))
        self._step_search.table_changed.connect(self._show_what_was_found)

    def _show_what_was_found(self) -> None:
        """Once that search has put its steps into the catalogue, and its tab is in view, the strip shows them."""
        run = self._step_search
        if not (run and run.table and run.tab is self._editor.tab and run.table.outcome.pattern):
            return
        self._step_search = None
        search = run.table.search
        assert isinstance(search, StepSearch)
        self.look_up(lambda: search.pattern)

    def _forget(self, tab: Tab) -> None:
        self._shown.pop(tab, None)
        self._watched.pop(tab, None)

    def close(self) -> None:
        """Put the current tab's recipe away, in all the tabs that show it."""
        closed = self.shown
        for tab in [tab for tab, shown in self._shown.items() if shown is closed]:
            self._forget(tab)
        self._editor.changed.emit()

    def watch(self, step: int | None = None) -> None:
        """Play the whole recipe, or its step of that index, in a tab that the next one will replace."""
        editor = self._editor
        shown = self.shown
        if not shown:
            return
        editor.keep_tab(shown.tab)
        if step is None:
            tab = editor.preview(shown.pattern, margin=_ROOM_TO_WATCH_CELLS)
        else:
            steps = shown.recipe.steps
            tab = editor.preview(steps[step].pattern, f"Step {step + 1} of {len(steps)}", _ROOM_TO_WATCH_CELLS)
            self._watched[tab] = step
        self._shown[tab] = shown
        tab.send(lambda playback: playback.play(True))
        editor.changed.emit()

    def take(self) -> None:
        """Take all the gliders in hand, in the tab in which they were asked for."""
        if shown := self.shown:
            self._return_to(shown)
            self._ghost.take(shown.pattern)

    def _return_to(self, shown: ShownRecipe) -> None:
        if shown.tab in self._editor.tabs:
            self._editor.switch_to(shown.tab)

    def place(self) -> None:
        """Put the gliders in place of their product, to make it just there. If it is gone, take them in hand."""
        editor = self._editor
        shown = self.shown
        if not shown or shown.generation is None or shown.tab not in editor.tabs:
            self.take()
            return
        generation = shown.generation
        options = editor.engine_options

        def plan(board: Pattern) -> None:
            work = partial(exchange_on, board, shown.recipe, board.generation - generation, options)
            job = self._worker.replace(work, partial(self._offer_exchange, shown, board))
            editor.notices.watch("Checking the gliders' way…", job)

        self._return_to(shown)
        shown.tab.send(lambda playback: playback.halt())
        shown.tab.ask(lambda document: document.pattern, plan)

    def _offer_exchange(self, shown: ShownRecipe, board: Pattern, exchange: Exchange | None) -> None:
        notices = self._editor.notices
        if not exchange:
            self._ghost.take(shown.pattern)
            notices.tell("The object is no longer where it stood, so click where its gliders are to go.")
        elif exchange.is_clear:
            self._exchange(shown, board, exchange)
            ready = short_number(board.generation + exchange.generations)
            notices.tell(f"Placed {counted(shown.recipe.cost or 0, 'glider')}. They are done by generation {ready}.")
        else:
            place_anyway = partial(self._exchange, shown, board, exchange)
            choices: Choices = {"Place anyway": place_anyway, "Take in hand": self.take}
            notices.tell("Not placed: something else on the board is in the gliders' way.", choices)

    def _exchange(self, shown: ShownRecipe, board: Pattern, exchange: Exchange) -> None:
        def change(pattern: Pattern) -> Pattern:
            if pattern.generation != board.generation or pattern != board:
                raise PatternError("the board has changed meanwhile; place the recipe again")
            return edits.paste(exchange.gliders)(pattern.with_cells(pattern.board - exchange.product))

        self._ghost.drop()
        shown.tab.select(None)
        shown.tab.edit("Place recipe", change)
        self._view.reveal(shown.tab, exchange.gliders.bounds)

    def export_gliders(self) -> None:
        """Open the Export sheet for all the gliders."""
        if shown := self.shown:
            self._exports.offer_pattern(lambda: shown.pattern)

    def save_figure(self, recipe: Recipe, path: Path) -> None:
        """Write the figure of a recipe's steps, as PNG or SVG."""
        editor = self._editor
        editor.settings.folder = str(path.parent)
        job = editor.file_worker.submit(
            partial(save_recipe, recipe, path), lambda _: editor.notices.tell(f"Saved {path}"), must_finish=True
        )
        editor.notices.watch(f"Saving {path.name}…", job)
