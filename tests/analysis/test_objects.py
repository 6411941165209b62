"""A built-in pattern, in a random phase and orientation, is what its entry says.

Of the periodic objects this takes a sample. `scripts/bench library` takes them all.
"""

import random

import pytest

import lifelab
from lifelab.analysis.classify.report import report_rows
from lifelab.analysis.known_patterns import known_patterns
from lifelab.catalogue.library import pattern_of
from tests.support import census, table

SPLITS = {row["name"]: census(row["census"]) for row in table("splits.tsv")}
PERIODIC_KINDS = ("still life", "oscillator", "spaceship")
FATES = {row["name"]: row for row in table("fates.tsv")}


def disguised(known, rng):
    pattern = lifelab.Pattern(pattern_of(known).alive).rotate(90 * rng.randrange(4)).shift(rng.randrange(99), -7)
    return pattern.flip() if rng.random() < 0.5 else pattern


def entries_of(kind):
    return [known for known in known_patterns() if known.kind == kind and not known.is_only_a_record]


def verdict_on(known):
    rng = random.Random(known.name)
    result = lifelab.classify(disguised(known, rng).advance(rng.randrange(known.period), "tiles"))
    return result.name, result.kind, result.period, result.speed, result.apgcode, result.census


def expected_verdict_on(known):
    parts = SPLITS.get(known.name, {known.apgcode: 1})
    return known.name, known.kind, known.period, known.speed, known.apgcode, parts


@pytest.mark.parametrize("kind", PERIODIC_KINDS)
def test_periodic_objects(kind):
    entries = entries_of(kind)
    assert len(entries) > 150
    for known in random.Random(kind).sample(entries, 40) + [each for each in entries if each.name in SPLITS]:
        assert verdict_on(known) == expected_verdict_on(known)


@pytest.mark.parametrize(
    "known",
    [known for known in known_patterns() if not known.apgcode and known.kind not in ("scene", "component")],
    ids=lambda known: known.name,
)
def test_guns_puffers_and_methuselahs(known):
    result = lifelab.classify(disguised(known, random.Random(known.name)))
    if known.kind == "spacefiller":
        assert result.kind == "growing"
        assert result.growth == "quadratic"
        return
    row = FATES[known.name]
    assert result.kind == {"methuselah": "settles", "diehard": "dies"}.get(known.kind, known.kind)
    assert result.period == known.period
    assert result.speed == known.speed
    assert (result.lifespan or 0) == int(row["lifespan"] or 0)
    assert (result.final_population or 0) == int(row["final_population"] or 0)
    assert (result.census or result.emits or {}) == census(row["census_or_emits"])


@pytest.mark.parametrize(
    ("name", "heat", "rotor", "stator", "volatility", "strict", "mod"),
    [
        ("blinker", 4, 4, 1, 0.80, 0.80, 1),
        ("mold", 7, 12, 7, 0.63, 0.53, 2),
        ("pulsar", 42.67, 64, 24, 0.73, 0.73, 3),
        ("pentadecathlon", 22.4, 80, 0, 1, 1, 15),
        ("glider", 4, None, None, None, None, 2),
        ("lwss", 11, None, None, None, None, 2),
    ],
)
def test_published_measures(name, heat, rotor, stator, volatility, strict, mod):
    m = lifelab.classify(lifelab.load(name)).measures
    found = (m.heat, m.rotor, m.stator, m.volatility, m.strict_volatility, m.mod)
    assert found == pytest.approx((heat, rotor, stator, volatility, strict, mod), abs=0.005)


@pytest.mark.parametrize(
    ("name", "symmetry"),
    [
        ("block", "D8"),
        ("beehive", "D4_+"),
        ("boat", "D2_x"),
        ("ship", "D4_x"),
        ("hat", "D2_+"),
        ("snake", "C2"),
        ("galaxy", "C4"),
        ("eater", "C1"),
    ],
)
def test_symmetries(name, symmetry):
    assert lifelab.classify(lifelab.load(name)).measures.symmetry == symmetry


@pytest.mark.parametrize(
    ("name", "kind"), [("aircraft carrier", "strict"), ("bi-block", "pseudo"), ("honey farm", "4 separate")]
)
def test_strict_and_pseudo_still_lifes(name, kind):
    pattern = lifelab.load(name)
    assert dict(report_rows(lifelab.classify(pattern), pattern))["Type"].startswith(kind)


@pytest.mark.parametrize(
    ("apgcode", "parts"),
    [
        ("xq4_6frcxcrf6", "xq4_6frc:2"),
        ("xp2_rbzw23", "xp2_318c:1 xs4_33:1"),
        ("xq4_27de6z4eb7776", "xq4_27de6z4eb7776:1"),
    ],
)
def test_what_merely_lies_side_by_side_is_split(apgcode, parts):
    assert lifelab.classify(lifelab.load(apgcode)).census == census(parts)


def test_a_name_holds_in_another_rule_but_a_rarity_does_not():
    result = lifelab.classify(lifelab.load("glider").with_rule("HighLife"))
    assert result.apgcode == "xq4_153"
    assert result.name == "Glider"
