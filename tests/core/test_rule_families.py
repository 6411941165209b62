"""The notations of Generations and Larger than Life, and what a rule table means."""

import pytest

import lifelab
from lifelab.core import Pattern, PatternError, parse_rule
from lifelab.core.rules.names import _NAMES
from lifelab.core.rules.tables.rule_file import parse_rule_file
from tests.support import states_of

BOSCO = "R5,C0,M1,S34..58,B34..45,NM"


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("/2/3", "/2/3"),
        ("B2/S/C3", "/2/3"),
        ("g4b2s345", "345/2/4"),
        ("brian's brain", "/2/3"),
        ("B2-a/S12/G256:T20", "12/2-a/256:T20,20"),
        ("23/3/2", "B3/S23"),
        ("12/2/4v", "12/2/4V"),
        ("r5, c2, m1, s34..58, b34..45, nm", BOSCO),
        ("5,34,45,34,58", BOSCO),
        ("r5b34t45s34t58", BOSCO),
        ("R2,C3,S6-9,11,B7-8,NN", "R2,C3,S6-9,11,B7-8,NN"),
        ("R2,C0,M1,S0..9,B3..4,NM", "R2,C0,M1,S1..9,B3..4,NM"),
        ("R2,C0,M1,S0..0,B3..4,NM", "R2,C2,S,B3-4"),
        ("R2,C0,M1,S5..9,B0..8,NM", "R2,C0,M0,S4..8,B0..8,NM"),
        ("R2,C2,S2,3,B3,n+", "R2,C0,M0,S2..3,B3..3,N+"),
        ("r2,c0,s4,6-9,b,n@03ddefh", "R2,C2,S4,6-9,B,N@03DDEFH"),
        ("R1,C3,M1,S0..4,B2..3,NW123401a23,012L:T8", "R1,C3,M0,S0..4,B2..3,NW123401A23,012L:T8,8"),
        ("LeapLife", "B2n3/S23-q"),
        ("Factorio", "R3,C0,M0,S2..2,B3..3,N+"),
        ("wireworld:T9", "WireWorld:T9,9"),
    ],
)
def test_a_rule_has_one_spelling(text, canonical):
    assert str(parse_rule(text)) == canonical
    assert parse_rule(canonical) == parse_rule(text)


def test_the_hrot_form_leaves_the_middle_cell_out_of_its_counts():
    assert parse_rule("R5,C2,S33-57,B34-45") == parse_rule(BOSCO) != parse_rule("R5,C2,S34-58,B34-45")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("23/3/257", "from 2 to 256 states"),
        ("23/03/4", "cannot have B0"),
        ("R501,C0,M0,S1..2,B1..2,NM", "range is from 1 to 500"),
        ("R2,C0,M0,S9..3,B1..2,NM", "run backwards"),
        ("R1,C0,M0,S1..9,B1..2,NM", "cannot reach 9, only 8"),
        ("R2,C2,S1,B1,NQ", "the neighbourhood is N and then one of M N C"),
        ("R2,C2,S1,B9,N+", "cannot reach 9, only 8"),
        ("R251,C2,S1,B1,NL", "range is from 1 to 250"),
        ("R51,C2,S1,B1,NG", "range is from 1 to 50"),
        ("R2,C2,S1,B1,N@89189", "takes 6 hexadecimal digits"),
        ("R1,C2,S1,B1,NW1234", "takes 9 or 18 hexadecimal digits"),
        ("R1,C3,S1,B1,NW111101111,01", "3 hexadecimal digits, one for each"),
        ("R2,C2,S1,B1,NL:T7", "at least 8 cells"),
        ("R2,C3,M0,S1..2,B0..2,NM", "needs a finite grid"),
        (f"{BOSCO}:T9", "at least 10 cells"),
        (f"{BOSCO}:K30*,30", "a plane or a plain torus"),
        ("Nobili32", "von Neumann rules that are built into Golly"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_cause(text, cause):
    with pytest.raises(PatternError, match=cause):
        parse_rule(text)


def test_every_name_gives_a_rule():
    for name, notation in _NAMES:
        assert parse_rule(name.strip(), None) == parse_rule(notation.strip(), None), name


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (f"{BOSCO}:T0,20", {}, "an endless tube"),
        (f"{BOSCO}:P40000", {}, "more than 1,000,000,000 cells"),
        ("R2,C3,S4,B0-2:T20", {}, "birth at 0 and more than two states"),
        ("R1,C2,S4,B0,NW1111011F1", {}, "runs this rule differently"),
        (BOSCO, {"in_macrocell": True}, "macrocell"),
        ("B03/S23", {"with_marks": True}, "empty space flashes"),
        ("W30", {"with_marks": True}, "one-dimensional"),
    ],
)
def test_a_rule_says_when_golly_cannot_run_it(text, options, cause):
    assert cause in parse_rule(text).golly_warning(**options)


@pytest.mark.parametrize("text", [BOSCO, f"{BOSCO}:T20", "R2,C2,S4,B0-2", "R2,C2,S2,B3,N+", "B03/S23", "/2/3"])
def test_a_rule_that_golly_runs_has_no_warning(text):
    assert parse_rule(text).golly_warning() is None


def test_wolframs_rule_90_draws_pascals_triangle_modulo_2():
    rows = Pattern([(0, 0)], "W90").advance(15).cells.tolist()
    assert [sum(y == row for _, y in rows) for row in range(16)] == [2 ** row.bit_count() for row in range(16)]


def table(*lines, states=3, neighbourhood="vonNeumann", symmetries="none"):
    head = ["@RULE Trial", "@TABLE", f"n_states:{states}", f"neighborhood:{neighbourhood}", f"symmetries:{symmetries}"]
    return "\n".join([*head, *lines, ""])


def stepped(body, text):
    return states_of(lifelab.parse(f"x = 0, y = 0, rule = Trial\n{body}!\n{text}").advance())


@pytest.mark.parametrize(
    ("symmetries", "arrangements"),
    [("none", 1), ("reflect_horizontal", 2), ("rotate4", 4), ("rotate8", 8), ("rotate4reflect", 8),
     ("rotate8reflect", 16), ("permute", 56)],
)  # fmt: skip
def test_symmetries_multiply_a_transition(symmetries, arrangements):
    """A 1 to the north and a 2 to the north-east give birth, and so do their images."""
    text = table("0,1,2,0,0,0,0,0,0,3", states=4, neighbourhood="Moore", symmetries=symmetries)
    around = [place for place in range(9) if place != 4]

    def tile(one, two):
        cells = "".join("A" if place == one else "B" if place == two else "." for place in range(9))
        return f"{cells[:3]}${cells[3:6]}${cells[6:]}3$"

    born = stepped("".join(tile(one, two) for one in around for two in around if one != two), text)
    assert sum(state == 3 and (x, y % 5) == (1, 1) for (x, y), state in born.items()) == arrangements


def test_the_first_transition_that_fits_applies_and_a_cell_that_none_fits_stays():
    assert stepped("A.B", table("1,0,0,0,0,2", "1,0,0,0,0,0")) == {(0, 0): 2, (2, 0): 2}


def test_a_repeated_variable_takes_one_state():
    text = table("var a={1,2}", "0,0,a,0,a,a")
    assert [stepped(body, text).get((1, 0)) for body in ("A.A", "B.B", "A.B")] == [1, 2, None]


def test_a_tree_asks_about_north_west_east_south_and_then_the_cell():
    nodes = ["1 0 0", "2 0 0", "3 1 1", "1 1 1", "2 3 3", "3 4 4", "4 2 5", "5 6 6"]
    text = "\n".join(["@RULE Trial", "@TREE", "num_states=2", "num_neighbors=4", "num_nodes=8", *nodes])
    assert stepped("A", text) == {(1, 0): 1}


def test_names_and_colours():
    rule = parse_rule_file(table("@NAMES", "2 <b>wall</b>", "@COLORS", "0 0 0 16 night", "10 0 0 30 0 0", states=4))
    assert rule.states.names == ("state 1", "<b>wall</b>", "state 3")
    assert rule.states.background == "#000010"
    assert rule.states.colours[0] == ("#0a0000", "#140000", "#1e0000")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (table("", "0,1,0,0,1"), 7, "has 6 parts"),
        (table("0,1,0,0,0,3"), 6, "a state must be a number from 0 to 2"),
        (table("0,a,0,0,0,1"), 6, "'a' is neither a state nor a variable"),
        (table("var a={1,2}", "0,1,0,0,0,a"), 7, "must be one state"),
        (table("0,__import__('os'),0,0,0,1"), 6, "neither a state nor a variable"),
        (table(states=257), 3, "n_states must be a number from 2 to 256"),
        (table(neighbourhood="Margolus"), 4, "none of vonNeumann, Moore"),
        (table(symmetries="rotate8"), 5, "none of none, rotate4"),
        (table("0,0,0,0,0,1"), 2, "empty space comes alive"),
        (table("0,1,0,0,0,2", "neighborhood:Moore"), 7, "neighborhood cannot change"),
        ("@RULE Trial\n@TABLE\n0,1,0,0,0,1", 3, "must start by giving its n_states"),
        ("@RULE Trial\n\n@COLORS\n", 1, "neither a @TABLE nor a @TREE"),
        ("@RULE ../up\n@TABLE\n", 1, "needs a name"),
        ("@RULE Trial\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 0\n2 0 1", 7, "an earlier node"),
        ("@RULE Trial\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 0", 6, "ends after 1 nodes"),
    ],
)
def test_a_mistake_is_reported_by_line(text, line, cause):
    with pytest.raises(PatternError, match=cause) as caught:
        parse_rule_file(text)
    assert caught.value.line == line


SOUTHWARD = "0,1,0,0,0,2"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (table(SOUTHWARD, "@Author someone", "prose"), 7, "@TABLE ends here"),
        (table(SOUTHWARD, "@COLORS", "1 256 256 256", "300 0 0 255"), 8, "from 0 to 255"),
        (table(SOUTHWARD, "@COLORS", "1 255 0", "2 0 0 255"), 8, "passed over"),
        (table(SOUTHWARD, "@COLORS", "2 live states, both warm"), 8, "passed over"),
        (table(SOUTHWARD + ",0"), 6, "'0' is passed over"),
        (table(SOUTHWARD + " grows south"), 6, "'grows south' is passed over"),
        (table(SOUTHWARD + ";"), 6, "'2;' is read as 2"),
        (table("010002 grows"), 6, "'grows' is passed over"),
        (table("Var a={1}", "0,a,0,0,0,2"), 6, "'Var' is read as 'var'"),
        (table("var a={1]", "0,a,0,0,0,2"), 6, "'1]' is read as 1"),
        (table(SOUTHWARD, states="3 states"), 3, "'3 states' is read as 3"),
        (table(SOUTHWARD, "symmetries:none", symmetries="rotate4"), 7, "holds for the whole table"),
        (table(SOUTHWARD).replace("@TABLE", "  @TABLE below is by hand\n@TABLE"), 2, "read as prose"),
        (table(SOUTHWARD).replace("@TABLE", "@TREE would be longer\n@TABLE"), 2, "read as prose"),
    ],
)
def test_a_slip_that_golly_passes_over_is_a_warning_with_its_line(text, line, cause):
    rule = parse_rule_file(text)
    assert rule == parse_rule_file(table(SOUTHWARD))
    assert [slip.line for slip in rule.slips] == [line]
    assert cause in rule.slips[0].cause


def test_a_table_that_is_indented_throughout_has_no_slips():
    rule = parse_rule_file(table(SOUTHWARD).replace("\n", "\n    "))
    assert rule == parse_rule_file(table(SOUTHWARD))
    assert rule.slips == ()


def test_the_last_symmetries_hold_for_earlier_transitions_too():
    text = table(SOUTHWARD, "symmetries:rotate4", "0,2,0,0,0,1")
    assert lifelab.Pattern([(0, 0)], parse_rule_file(text)).advance(1).population == 5


def test_many_slips_are_counted_rather_than_listed():
    slips = parse_rule_file(table(*[SOUTHWARD + " again"] * 100)).slips
    assert len(slips) == 6
    assert slips[-1].cause.startswith("95 more")


def test_a_table_with_too_many_lines_is_refused_before_they_are_read():
    text = table(*["not a transition"] * 20_000, neighbourhood="Moore", symmetries="rotate8reflect")
    with pytest.raises(PatternError, match="limit of 300,000 transitions") as caught:
        parse_rule_file(text)
    assert caught.value.line == 6 + 300_000 // 16


def test_a_file_of_millions_of_lines_is_refused_before_it_is_split():
    with pytest.raises(PatternError, match="at most 1,500,000 lines"):
        parse_rule_file(table() + "000012\n" * 2_000_000)


def test_a_table_that_would_expand_past_the_limit_is_refused_before_it_is_expanded():
    variables = [f"var {name}={{{','.join(map(str, range(256)))}}}" for name in "abcd"]
    with pytest.raises(PatternError, match="limit of 300,000 transitions") as caught:
        parse_rule_file(table(*variables, "1,a,a,b,b,c,c,d,d,2", states=256, neighbourhood="Moore"))
    assert caught.value.line == 10
