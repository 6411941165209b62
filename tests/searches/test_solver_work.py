"""The solver's extras are limited by its work, so they are the same on a busy machine."""

from itertools import combinations

import numpy as np

from lifelab.searches.solver import server
from lifelab.searches.solver.messages import ClauseBlock, Clauses, Fewest


class Parent:
    """Stands for the other end of the solver's pipe."""

    def __init__(self, *questions):
        self.questions = questions
        self.replies = []

    def messages(self):
        return self.questions

    def send(self, reply):
        self.replies.append(reply)


def sizes_of_smallest_covers():
    """Each of 1 to 6 is joined to 0 alone, and 7 to 10 to each other. A cover has an end of every link."""
    links = [(0, other) for other in range(1, 7)] + list(combinations(range(7, 11), 2))
    literals = np.array(links, np.int32) + 1
    clauses = Clauses([ClauseBlock(list(literals.shape), literals.tobytes())], 11, {})
    parent = Parent((clauses, Fewest(list(range(1, 12)), max_solutions=12)))
    server.serve(parent)
    return [len(reply.literals) for reply in parent.replies if reply and reply.is_proved]


def test_alternatives_come_smallest_first():
    assert sizes_of_smallest_covers() == [4] * 4 + [9] * 4


def test_alternatives_that_need_more_work_are_left_out(monkeypatch):
    monkeypatch.setattr(server, "_PROPAGATIONS_FOR_ALTERNATIVES", 0)
    assert sizes_of_smallest_covers() == [4] * 4
