"""The @TREE section, which lists a decision tree's nodes from the leaves up."""

import re

import numpy as np

from lifelab.core.cells.board import MAX_STATES
from lifelab.core.rules.decision_tree import DecisionTree
from lifelab.core.rules.tables.sections import Section

_SETTINGS = {"num_states": (2, MAX_STATES), "num_neighbors": (4, 8), "num_nodes": (1, 100_000_000)}
_EDGES = ((0, -1), (-1, 0), (1, 0), (0, 1), (0, 0))
_CELLS = {4: _EDGES, 8: ((-1, -1), (1, -1), (-1, 1), (1, 1), *_EDGES)}


def read_tree(section: Section) -> DecisionTree:
    settings: dict[str, int] = {}
    rows: list[list[int]] = []
    depths: list[int] = []
    for line in section.lines:
        if (setting := re.fullmatch(r"(\w+)\s*=\s*(.*)", line.text)) and setting[1] in _SETTINGS and not rows:
            settings[setting[1]] = section.leading_number(line, setting[2], setting[1], *_SETTINGS[setting[1]])
            if settings.get("num_neighbors", 4) not in _CELLS:
                raise line.error("num_neighbors must be 4 or 8")
            continue
        if missing := [name for name in _SETTINGS if name not in settings]:
            raise line.error(f"{missing[0]} must be given before the nodes")
        first, *words = line.text.split()
        depth, states = (
            line.whole_number(first, "a node's depth", 1, settings["num_neighbors"] + 1),
            settings["num_states"],
        )
        if len(words) != states:
            raise line.error(f"a node needs its depth and {states} more numbers, and this has {len(words)}")
        if depth == 1:
            row = [line.whole_number(word, "a state", 0, states - 1) for word in words]
        else:
            row = [line.whole_number(word, "an earlier node", 0, max(len(rows) - 1, 0)) for word in words]
            if not rows or any(depths[node] != depth - 1 for node in row):
                raise line.error(f"a node of depth {depth} must lead to earlier nodes of depth {depth - 1}")
        rows.append(row)
        depths.append(depth)
    last = (section.lines or [section.heading])[-1]
    if not rows or len(rows) != settings["num_nodes"]:
        raise last.error(
            f"the tree ends after {len(rows):,} nodes, and num_nodes is {settings.get('num_nodes', 'missing')}"
        )
    cells = _CELLS[settings["num_neighbors"]]
    if depths[-1] != len(cells):
        raise last.error(f"the last node is the root, so its depth must be {len(cells)}")
    return DecisionTree(cells, np.array(rows, np.int32))
