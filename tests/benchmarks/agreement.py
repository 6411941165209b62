"""Not timings: how far LifeLab's results agree with those of Golly and lifelib."""

import itertools
import warnings
from collections import Counter

import lifelib

import lifelab
from lifelab.analysis.objects.board_objects import find_objects
from lifelab.core import Pattern, QuadTree
from lifelab.formats.reader import read_file
from lifelab.formats.writer import write_text
from lifelab.searches.soups.generator import SYMMETRIES, Soups
from tests.benchmarks.measuring import golly_populations, heading, row
from tests.support import GOLLY_PATTERNS, soup


def long_runs():
    """Far enough for tiles to be made, dropped and paused many times."""
    census = Counter()
    for path in sorted(GOLLY_PATTERNS.glob("Life/*/*.rle")):
        pattern = lifelab.load(path, pick=1)
        is_growing = path.parent.name in ("Breeders", "Methuselahs", "Puffers", "Rakes")
        if (
            is_growing
            and pattern.population < 3000
            and not read_file(path)[0].is_reduced
            and not pattern.rule.grid.is_bounded
        ):
            ours = {pattern.advance(6001, engine).population for engine in ("tiles", "hashlife", "auto")}
            census[ours == set(golly_populations(path, 6001, "HashLife")[1:])] += 1
    heading("Breeders, methuselahs, puffers and rakes", "Golly's population at 6,001 generations on each engine")
    row(census.total(), census[True])


def soups():
    """lifelib runs each start to the lifespan and beyond, and names the objects that it finds there."""
    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1)
    census = Counter()
    for seed in range(400):
        pattern = soup(16 if seed < 250 else 5, seed=seed, density=0.5)
        result = lifelab.classify(pattern)
        theirs = tree.pattern(write_text(Pattern(pattern.alive.moved_to(0, 0))))
        if result.kind == "settles":
            late = theirs[result.lifespan + 12_000]
            populations = [theirs[result.lifespan + 120 * k].population for k in (0, 1, 100, 10**6)]
            agrees = populations == [result.final_population] * 4 and names_agree(tree, late, result.census)
        elif result.kind == "dies":
            agrees = [theirs[result.lifespan - back].population > 0 for back in (1, 0)] == [True, False]
        elif result.apgcode:
            agrees = theirs.apgcode == result.apgcode
        else:
            agrees = False
        census[agrees] += 1
        if not agrees:
            print(f"seed {seed}: {result}")
    heading("Random soups (250 of 16×16, 150 of 5×5)", "Verdict confirmed by lifelib")
    row(census.total(), census[True])


def names_agree(tree, board, census):
    """Each object that LifeLab finds in lifelib's board has lifelib's apgcode, and they add up to the census."""
    codes = Counter()
    for thing in find_objects(lifelab.Pattern(QuadTree.from_cells(board.coords()))):
        codes[tree.pattern(write_text(Pattern(thing.tree.moved_to(0, 0)))).apgcode] += 1
    return codes == census


def symmetries():
    """lifelib lays each soup out mirrored, and in a place of its own."""
    tree, agree = lifelib.load_rules("b3s23").lifetree(n_layers=1), []
    for symmetry, number in itertools.product(SYMMETRIES, range(100)):
        theirs = lifelab.Pattern.from_cells(tree.hashsoup("b3s23", symmetry, f"k_test{number}").coords()).flip()
        agree.append(theirs.alive.moved_to(0, 0) == Soups("k_test", symmetry).pattern(number).alive.moved_to(0, 0))
    row(f"100 soups of each of the {len(SYMMETRIES)} symmetries, against lifelib's `hashsoup`", len(agree), sum(agree))


def main():
    with warnings.catch_warnings(action="ignore"):
        long_runs()
        soups()
    symmetries()
