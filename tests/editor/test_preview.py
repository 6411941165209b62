"""The outcome preview: what it shows and says, and how it gets the interpreter."""

import threading

import pytest

import lifelab
from lifelab.core import LIFE, Pattern, Progress, parse_rule
from lifelab.editor.ghost import Ghost
from lifelab.editor.runtime import right_of_way
from lifelab.editor.view import preview
from lifelab.editor.view.outcome_words import ReactionNamer, first_caption, needs_naming
from lifelab.editor.view.preview import Previewer
from tests.support import marked_soup, soup, soup_of_states

GUN = lifelab.load("gun")
EATER = lifelab.load("eater")


def caption_of(outcome):
    return ReactionNamer().caption(outcome, Progress()) if needs_naming(outcome) else first_caption(outcome)


@pytest.mark.parametrize(("x", "words"), [(36, "Survives a reaction"), (38, "Reacts, and"), (66, "Touches nothing")])
def test_it_finds_the_lane_on_which_an_eater_eats(x, words):
    for generations in range(200, 230, 3) if x == 36 else [200]:
        outcome = Previewer().outcome(GUN, Ghost.of(EATER, LIFE), (x, 22), "or", generations, Progress())
        assert caption_of(outcome).startswith(words)
        assert outcome.together == (GUN | EATER.shift(x - 2, 20)).advance(generations)
        assert outcome.changes.alive == (outcome.together - GUN.advance(generations)).alive


@pytest.mark.parametrize(
    "make_board",
    [
        lambda: soup(400),
        lambda: soup(400, density=0.03),
        lambda: soup(400, rule="B3/S23:T400,400"),
        lambda: marked_soup(400, 1),
        lambda: Pattern(soup(400, density=0.1).alive, "B2/S"),
        lambda: soup_of_states(parse_rule("/2/3"), 1, 400, 0.1),
    ],
    ids=["dense", "sparse", "torus", "boundaries", "at the speed of light", "many states"],
)
def test_the_part_of_a_large_board_that_is_in_reach_gives_what_the_whole_does(make_board, monkeypatch):
    board = make_board()
    ghost = Ghost.of(lifelab.load("glider"), board.rule)
    monkeypatch.setattr(preview, "_STEP_CELLS", 1)

    def outcomes(max_cells):
        monkeypatch.setattr(preview, "_MAX_CELLS_RUN_WHOLE", max_cells)
        previewer = Previewer()
        return [previewer.outcome(board, ghost, cell, "or", 20, Progress()) for cell in ((0, 0), (100, 31), (198, 9))]

    wholes = outcomes(10**9)
    parts = outcomes(0)
    assert parts[1].together.population < wholes[1].together.population
    for part, whole in zip(parts, wholes, strict=True):
        assert part.changes == whole.changes
        assert caption_of(part) == caption_of(whole)


def test_the_picture_does_not_wait_for_the_reaction_to_be_named(workspace, monkeypatch):
    may_name = threading.Event()
    caption = ReactionNamer.caption
    monkeypatch.setattr(ReactionNamer, "caption", lambda *arguments: may_name.wait(120) and caption(*arguments))
    seen = []

    def note_picture():
        if workspace.tab.frame and workspace.tab.frame.view.outcome is not None and not may_name.is_set():
            seen.append(workspace.overlay.outcome)
            may_name.set()

    workspace.settings.snapping = False
    workspace.open(GUN)
    workspace.wait()
    workspace.frame_changed.connect(note_picture)
    workspace.ghost.take(EATER)
    workspace.ghost.move_to((36, 22))
    workspace.wait()
    assert seen in ([""], ["Reacts · 200 generations on"])
    assert workspace.overlay.outcome.startswith("Survives a reaction")


def test_background_work_waits_while_the_right_of_way_is_claimed_and_other_work_does_not(workspace, monkeypatch):
    monkeypatch.setattr(right_of_way, "_MAX_WAIT_SECONDS", 120)
    order = []

    def release(_):
        order.append("asked for")
        workspace.right_of_way.claim(0)

    workspace.right_of_way.claim(120)
    workspace.new_worker(gives_way=True).submit(lambda _: order.append("background"))
    workspace.new_worker().submit(lambda progress: progress.sleep(0.02), release)
    workspace.wait()
    assert order == ["asked for", "background"]


def test_background_work_is_never_starved(workspace):
    results = []
    workspace.right_of_way.claim(10**6)
    workspace.new_worker(gives_way=True).submit(lambda _: "done", results.append)
    workspace.wait()
    assert results == ["done"]
