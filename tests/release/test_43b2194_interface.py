"""The commands, options, JSON keys and Python names that the manual of commit 43b2194 added."""

import inspect
import re
from pathlib import Path

import pytest

import lifelab

FIGURE_OPTIONS = "no-marks no-notes labels colour-by legend no-legend caption phases every columns transparent"
SEARCH_OPTIONS = "seconds catalogue"
OPTIONS = {
    "run": "marks no-marks clear-envelope history",
    "rewind": "cells pick",
    "find": "exact pick",
    "replace": "no-align exact pick",
    "convert": f"frame-time {FIGURE_OPTIONS}",
    "photo": "frame-time",
    "solve complete": f"margin {SEARCH_OPTIONS}",
    "solve weld": f"margin {SEARCH_OPTIONS}",
    "solve stator": f"margin {SEARCH_OPTIONS}",
    "solve parent": f"margin generations smallest {SEARCH_OPTIONS}",
    "solve periodic": f"period size symmetry cells rule {SEARCH_OPTIONS}",
    "ships": f"speed width symmetry rule {SEARCH_OPTIONS}",
    "catalysts": f"use count generations want workers {SEARCH_OPTIONS}",
    "collide": "gliders target count seed make tries product csv",
    "compare": "no-align side-by-side",
    "catalogue add": "name tag notes collection",
    "catalogue list": "sort reverse saved trash",
    "catalogue edit": "name author notes tag untag collection uncollect",
    "catalogue reclassify": "max-generations",
    "catalogue export": "sort reverse saved title",
    "catalogue import": "quick",
    "catalogue split": "quick",
}
ANSWER = "status rle population minimal conflict summary"
KEYS = {
    "rewind glider -g 4": "file name author comments rule generation population bounds",
    "find block pulsar": "matches",
    "replace block tub block -o out.rle": "count output",
    "recipe block": "file cost rle",
    "classify pulsar": "rule_range family reaction",
    "solve complete 2o$o!": ANSWER,
    "solve parent blinker": f"{ANSWER} orphan",
    "solve periodic --period 2 --size 3x3": ANSWER,
    "ships --speed c/2 --width 3": ANSWER,
    "catalysts glider --use eater-1": "rle recovered census",
    "compare block tub -g 1": "same both only_first only_second changed generation",
    "catalogue list": "id name kind period speed apgcode population rule tags cells width height heat created role",
    "catalogue show 1": "id name rule population author notes tags collections created origin pattern",
    "catalogue edit 1 --name B": "id name notes",
    "catalogue reclassify 1": "id kind",
    "catalogue save-search small cells<9": "name query",
    "catalogue groups": "entries trashed collections tags searches",
}
PARAMETERS = {
    "info": "pattern cells",
    "run": "pattern generations engine rule",
    "rewind": "pattern generations",
    "convert": "pattern output",
    "find": "needle pattern exact",
    "replace": "old new pattern align exact",
    "recipe": "pattern",
    "solve": "task pattern rule seconds",
    "ships": "speed width symmetry rule seconds",
    "catalysts": "pattern use count generations want workers seconds",
    "compare": "first second generations align",
    "search": "soups seed symmetry rule workers scheduler",
    "collide": "gliders target count seed make tries product",
    "enumerate": "cells",
    "photo": "source output generations",
    "script": "path pattern selection",
    "desktop": "remove",
    "Pattern.from_cells": "cells rule",
    "Pattern.from_array": "rows rule",
    "Pattern.crop": "x y width height",
    "Pattern.find": "needle exact",
    "Pattern.replace": "old new align exact",
    "Pattern.rewind": "generations",
    "Pattern.history": "generations",
    "Pattern.with_marks": "on",
    "Pattern.mark": "cells state",
    "Pattern.with_text": "x y text",
    "Pattern.with_arrow": "x1 y1 x2 y2",
    "Pattern.with_box": "x y width height",
    "Pattern.with_notes": "notes",
    "Pattern.save": "path frame_time marks notes labels colour_by legend caption phases columns transparent",
    "Catalogue.add": "tags collections",
    "Catalogue.list": "sort reverse",
    "Catalogue.edit": "author tag untag collect uncollect",
}
ATTRIBUTES = {
    "pattern": (lambda: lifelab.Pattern([(0, 0)], "B36/S23"), "to_rle to_array objects states marks without_envelope"),
    "note": (lambda: lifelab.Pattern().with_text(0, 0, "a").notes[0], "kind start end text"),
    "match": (lambda: lifelab.find("block", "block")[0], "bounds orientation phase condition pattern as_dict"),
    "recipe": (lambda: lifelab.recipe("block"), "cost pattern rle as_dict"),
    "answer": (lambda: lifelab.solve("complete", "2o$o!"), f"{ANSWER} orphan pattern patterns solutions as_dict"),
    "solution": (lambda: lifelab.catalysts("glider", ["eater 1"]).solutions[0], "pattern rle recovered census"),
    "comparison": (lambda: lifelab.compare("block", "tub"), "same both only_first changed first second as_dict"),
    "census": (lambda: lifelab.search(2, "a", workers=1), "soups seed census samples longest objects soup as_dict"),
    "collision": (lambda: lifelab.collide(2)[0], "rle lifespan census product outcome approach pattern as_dict"),
    "still life": (lambda: lifelab.enumerate(4)[0], "apgcode name pattern as_dict"),
    "catalogue": (lifelab.Catalogue, "show reclassify remove restore export import_ split save_search groups"),
    "entry": (
        lambda: lifelab.Catalogue().add("block"),
        "id name kind period speed apgcode rule population cells heat summary author notes tags collections created "
        "pattern as_dict",
    ),
}
BOARD_SCRIPT = """
board.place(lifelab.load("glider"), x=10, y=10, mode="or")
board.draw([(0, 0), (1, 0), (0, 1), (1, 1), (5, 5)], state=1)
board.erase([(5, 5)])
board.step(generations=4)
board.select(-1, -1, 4, 4)
board.move(dx=-3, dy=0)
assert board.replace("block", "tub", align=True, exact=False) == 1
assert len(board.find("tub", exact=False)) == 1
for name in '''pattern rule generation clear selection selected select_all rotate flip move_ships clear_inside
        clear_outside advance_inside advance_outside random_fill marks mark save open'''.split():
    getattr(board, name)
for name in ("centre", "zoom", "area", "fit"):
    getattr(board.camera, name)
assert len(catalogue) == 0
assert Pattern is lifelab.Pattern
"""


@pytest.mark.parametrize("words", OPTIONS)
def test_options(words, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    offered = re.findall(r"--([a-z-]+)", command(*words.split(), "--help").out)
    assert set(offered) >= {"json", *OPTIONS[words].split()}


@pytest.mark.parametrize("line", KEYS)
def test_json_keys(line, records):
    records("catalogue", "add", "block")
    assert set(records(*line.split())[0]) >= set(KEYS[line].split())


@pytest.mark.parametrize("order", ["newest", "rarity", "name", "kind", "period", "speed", "cells", "heat", "rule"])
def test_orders_of_the_catalogue(order, records):
    records("catalogue", "add", "block", "glider")
    assert len(records("catalogue", "list", "--sort", order)) == 2


@pytest.mark.parametrize("name", PARAMETERS)
def test_parameters_keep_their_names_and_order(name):
    function = lifelab
    for part in name.split("."):
        function = getattr(function, part)
    wanted = PARAMETERS[name].split()
    assert [each for each in inspect.signature(function).parameters if each in wanted] == wanted


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_attributes(name):
    make, attributes = ATTRIBUTES[name]
    value = make()
    assert [each for each in attributes.split() if not hasattr(value, each)] == []


def test_splitting_an_entry(records):
    records("catalogue", "add", "2o20b3o$2o!")
    assert set(records("catalogue", "split", 1)[0]) >= {"id", "added", "skipped"}


def test_a_reaction(records):
    reaction = records("classify", "snark")[0]["reaction"]
    assert set(reaction) >= {"inputs", "outputs", "colour", "turn", "delay", "cost", "product"}
    assert reaction["role"] == "reflector"
    assert reaction["angle"] == 90
    assert reaction["repeat_time"] == 43


def test_the_board_of_a_script(records):
    Path("script.py").write_text(BOARD_SCRIPT)
    (result,) = records("script", "script.py", "-o", "out.rle")
    assert result["population"] == 9
    assert result["generation"] == 4
