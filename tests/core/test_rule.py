import pytest
from hypothesis import given

from lifelab.core import LIFE, Pattern, PatternError, parse_count, parse_rule
from lifelab.core.rules.hensel import arrangements
from tests.support import notations


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        *[(text, "B3/S23") for text in ("b3s23", "S23/B3", "s23b3", "23/3", "B3 / S32", "Life",
        "conway's life", "23/3/2")],
        ("/2", "B2/S"), ("B234", "B234/S"), ("Day & Night", "B3678/S34678"), ("2x2", "B36/S125"),
        ("b2nkiec3/s12", "B2-a3/S12"), ("B3_S2-i34q", "B3/S2-i34q"), ("B2aceikn/S1ce", "B2/S1"),
        ("B2-ikn/S", "B2ace/S"),
        ("b2/s34h", "B2/S34H"), ("013/2v", "B2/S013V"), ("life:t30", "B3/S23:T30,30"), ("23/3:T0,0", "B3/S23"),
        ("B3/S23:T12-3,9", "B3/S23:T12-3,9"), ("B3/S23:K8,6", "B3/S23:K8,6*"), ("B3/S23:K8*+5,6", "B3/S23:K8*+1,6"),
        ("B3/S23:s9", "B3/S23:S9"), ("B3/S23:P0,7", "B3/S23:P0,7"),
    ],
)  # fmt: skip
def test_spellings(text, canonical):
    assert str(parse_rule(text)) == canonical


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("B39/S23", "9 neighbours"), ("B5/S2V", "up to 4"), ("B2q/S", "not 'q'"), ("B2a/S3H", "combined with H"),
        ("Unheard", "no .Unheard.rule"), ("MAPabc", "base64"), ("", "empty"),
        ("B3/S23:Q5", "invalid grid"), ("B3/S23:T5+1,5+1", "only one side"), ("B3/S23:K0,5", "endless"),
        ("B3/S23:S4,5", "one size"), ("B3/S23:T5*,5", "Klein"),
    ],
)  # fmt: skip
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(PatternError, match=cause):
        parse_rule(text)


@given(notations())
def test_the_canonical_spelling_means_the_same(text):
    rule = parse_rule(text)
    assert parse_rule(str(rule)) == rule
    assert str(parse_rule(str(rule))) == str(rule)


def test_hensel_letters_cover_every_arrangement_once():
    groups = [group for count in range(1, 8) for group in arrangements(count).values()]
    assert len(groups) == 49
    assert sum(map(len, groups)) == len(set().union(*groups)) == 254


def test_life_as_a_map_rule_is_life():
    code = "ARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
    assert parse_rule(f"MAP{code}==") == LIFE


def test_a_rule_says_what_it_means():
    assert parse_rule("B36/S23:T30,20").describe() == (
        "HighLife: a cell is born with 3 or 6 neighbours and survives with 2 or 3. On a torus of 30 × 20."
    )


@pytest.mark.parametrize(
    ("text", "value"), [("1,103", 1103), ("1e6", 10**6), ("10^30", 10**30), ("2**20", 2**20), ("0", 0)]
)
def test_counts(text, value):
    assert parse_count(text) == value


@pytest.mark.parametrize("text", ["-1", "1.5", "1,5", "9^9999", "ten", ""])
def test_what_is_no_count(text):
    with pytest.raises(PatternError):
        parse_count(text)


@pytest.mark.parametrize(("text", "rule"), [
    ("Coral", "B3/S45678"), ("Conway--", "B3/S2-ei3"), ("3-4 life", "B34/S34"), ("Vote 4/5:T9,9", "B4678/S35678:T9,9"),
    ("B2-3/S", "B23/S"), ("Life:K10*+10,9", "B3/S23:K10*,9"), ("Life:K10*+3,9", "B3/S23:K10*+1,9"),
])  # fmt: skip
def test_names_and_loose_spellings(text, rule):
    assert str(parse_rule(text)) == rule


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("B45/S34L", "triangular"),
        ("B2o/S2m34H", "hexagonal"),
        ("M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15", "Margolus"),
        ("B3/S23|B36/S23", "alternating"),
        ("Conway+++", "not a known name"),
    ],
)
def test_a_real_family_is_unsupported_and_not_invalid(text, cause):
    with pytest.raises(PatternError, match=f"^unsupported rule .*{cause}"):
        parse_rule(text)


def test_a_dash_that_could_be_a_range_is_refused():
    with pytest.raises(PatternError, match="every count from 2 to 4"):
        parse_rule("B2-4/S")


def test_a_hexagonal_map_has_gollys_order():
    assert Pattern([(0, 0)], "MAPQIAAAAAAAAAAAAAAAAAAAA").advance(1).cells.tolist() == [[0, 0], [0, 1]]
