"""What the tests of circuits build with."""

import math

import pytest

import lifelab
from lifelab.analysis.budget import Budget
from lifelab.circuits.circuit import as_traced, survey, with_lanes
from lifelab.circuits.parts import part_of
from lifelab.circuits.ports import PortFinder
from lifelab.core import LIFE, Progress

GLIDER = lifelab.load("glider")
BLOCK = lifelab.load("block")


@pytest.fixture(autouse=True)
def no_deadlines(monkeypatch):
    """Tracing and snapping stop when their time is up. A busy machine must not decide what a test finds."""
    monkeypatch.setattr(Budget, "seconds_left", math.inf)


def traced(pattern):
    return with_lanes(survey(as_traced(pattern), Progress()), Progress())


def part_named(name):
    return part_of(survey(lifelab.load(name), Progress()).contents, LIFE, PortFinder(), Progress())


def pattern_of(cells):
    return lifelab.Pattern(cells.tolist())


def without_signal(name):
    """A component of the library, as it is when no signal has come."""
    return pattern_of(part_named(name).scaffold.at(0))
