"""Finding that cells have come back."""

import operator
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifelab
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.symmetry import form_of, forms_of_groups
from lifelab.analysis.recurrence import BoardComparer, Recurrence, find_cycle, translation
from lifelab.core import LIFE, parse_rule
from lifelab.core.periods import RepeatDetector
from lifelab.engines.stepping import AT_ONCE, engine_for


def moves_of(pattern):
    return lambda span: translation(pattern.alive, pattern.advance(span).alive, pattern.rule.grid)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("block", Recurrence(1, (0, 0))),
        ("pulsar", Recurrence(3, (0, 0))),
        ("pentadecathlon", Recurrence(15, (0, 0))),
        ("glider", Recurrence(4, (1, 1))),
        ("r-pentomino", None),
    ],
)
def test_the_least_period_is_found_from_any_multiple(name, expected):
    assert find_cycle(moves_of(lifelab.load(name)), range(20, 100, 20), LIFE) == expected


def test_a_period_is_even_where_the_background_flashes():
    assert find_cycle(lambda span: (0, 0), [3, 12], parse_rule("B0/S")) == Recurrence(2, (0, 0))


def test_two_blinkers_that_swap_their_looks_round_a_torus_are_no_ship():
    blinker = lifelab.load("blinker").shift(-8, 0)
    pair = (blinker | blinker.advance(1).shift(10, 0)).with_rule("B3/S23:T20,20")
    assert moves_of(pair)(1) in [(10, 0), (-10, 0)]
    assert find_cycle(moves_of(pair), [4], pair.rule) == Recurrence(2, (0, 0))


def test_a_board_that_agrees_where_it_last_differed_is_still_compared_whole():
    blinker = lifelab.load("blinker")
    board = blinker | blinker.shift(30, 0)
    comparer = BoardComparer(board.alive)
    assert not comparer.is_in(engine_for(blinker.advance(1) | blinker.shift(30, 0), AT_ONCE))
    assert not comparer.is_in(engine_for(blinker | blinker.advance(1).shift(30, 0), AT_ONCE))
    assert comparer.is_in(engine_for(board, AT_ONCE))


@given(st.integers(0, 60), st.integers(1, 20), st.integers(1, 9), st.integers(2, 3))
def test_one_kept_state_is_enough_to_find_any_cycle(start, period, first_wait, growth):
    detector = RepeatDetector(lambda kept: partial(operator.eq, kept), first_wait, growth)
    for generation in range(400):
        detector.observe(min(generation, start + (generation - start) % period), generation)
    assert detector.lap == period


@given(st.lists(st.tuples(st.integers(-20, 20), st.integers(-20, 20)), min_size=1, max_size=80, unique=True))
def test_clusters_have_their_own_forms_in_whatever_order_the_cells_come(listed):
    cells = np.array(listed)
    labels = cluster_labels(cells)
    forms, corners = forms_of_groups(cells, labels)
    assert forms == [form_of(cluster) for cluster in members(labels, cells)]
    assert corners.tolist() == [cluster.min(axis=0).tolist() for cluster in members(labels, cells)]
