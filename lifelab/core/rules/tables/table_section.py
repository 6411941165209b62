"""The @TABLE section: transitions with variables and symmetries, of which the first that fits a cell applies."""

import math
import re
from collections.abc import Container, Iterator
from functools import cache, cached_property
from itertools import islice, product
from typing import NamedTuple

from lifelab.core.cells.board import MAX_STATES
from lifelab.core.cells.orientation import ORIENTATIONS, Cell, Orientation
from lifelab.core.errors import PatternError, quoted
from lifelab.core.rules.rule import Lookup
from lifelab.core.rules.tables.sections import RuleLine, Section, starts_with_number
from lifelab.core.rules.tables.tree_builder import build_tree
from lifelab.core.rules.transition_list import Transition, TransitionList

MAX_TRANSITIONS = 300_000
# Where each neighbour lies, as (x, y).
_N = (0, -1)
_NE = (1, -1)
_E = (1, 0)
_SE = (1, 1)
_S = (0, 1)
_SW = (-1, 1)
_W = (-1, 0)
_NW = (-1, -1)
_SETTING = re.compile(r"(n_states|neighbou?rhood|symmetries)\s*[:=]\s*(.*)", re.IGNORECASE)
_VARIABLE = re.compile(r"var\s+([^\s=,{}]+)([\s={].*)", re.IGNORECASE)
_TERM = re.compile(r"\{[^{}]*\}|[^,\s]+")


class _Neighbourhood(NamedTuple):
    """`cells` are in the order of a transition, and `symmetries` are those besides none and permute."""

    cells: tuple[Cell, ...]
    symmetries: str


_NEIGHBOURHOODS = {
    "vonNeumann": _Neighbourhood((_N, _E, _S, _W), "rotate4 rotate4reflect reflect_horizontal"),
    "Moore": _Neighbourhood(
        (_N, _NE, _E, _SE, _S, _SW, _W, _NW), "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal"
    ),
    "hexagonal": _Neighbourhood((_N, _E, _SE, _S, _W, _NW), "rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": _Neighbourhood((_W, _E), "reflect"),
}


class _Entry(NamedTuple):
    """A transition as it is written. `states` has those that each term can take."""

    terms: list[str]
    states: list[tuple[int, ...]]
    # The variables that it repeats, which take the same state each time.
    bound: list[str]


def read_table(section: Section) -> tuple[Lookup, tuple[Orientation, ...]]:
    """The rule, and the orientations that its symmetries promise."""
    reader = _TableReader(section)
    return reader.read(), reader.orientations()


class _TableReader:
    def __init__(self, section: Section) -> None:
        self._section = section
        self._state_count = 0
        self._cells: tuple[Cell, ...] = ()
        self._known_symmetries: list[str] = []
        self._symmetries = ""
        self._variables: dict[str, tuple[int, ...]] = {}
        # The states of each number and set that has been met, since a long table repeats them.
        self._known_terms: dict[str, tuple[int, ...]] = {}

    def read(self) -> Lookup:
        """Golly applies the last of each setting to the whole table, so the settings are read first."""
        body = self._take_settings()
        self._check_length(body)
        entries = list(self._entries(body))
        transitions = list(self._transitions(entries))
        arguments = transitions, self._cells, self._state_count, self._symmetries == "permute"
        return build_tree(*arguments) or TransitionList.of(*arguments)

    def _take_settings(self) -> list[RuleLine]:
        """Gives the other lines."""
        body: list[RuleLine] = []
        values: dict[str, tuple[RuleLine, str]] = {}
        for line in self._section.lines:
            setting = _SETTING.fullmatch(line.text)
            if not setting:
                if not body:
                    self._require_settings(values, line)
                body.append(line)
                continue
            key, value = setting[1].lower().replace("neighbour", "neighbor"), setting[2]
            if body and value.lower() != values[key][1].lower():
                if key == "neighborhood":
                    raise line.error("the neighborhood cannot change after the variables and transitions have begun")
                self._section.warn(line, f"{key} is given again, and this value holds for the whole table")
            values[key] = line, value
        self._require_settings(values, self._section.heading)
        self._state_count = self._section.leading_number(*values["n_states"], "n_states", 2, MAX_STATES)
        self._take_neighbourhood(*values["neighborhood"])
        self._take_symmetries(*values["symmetries"])
        return body

    def _require_settings(self, given: Container[str], line: RuleLine) -> None:
        for key in ("n_states", "neighborhood", "symmetries"):
            if key not in given:
                raise line.error(f"the table must start by giving its {key}")

    def _take_neighbourhood(self, line: RuleLine, value: str) -> None:
        neighbourhood = {name.lower(): each for name, each in _NEIGHBOURHOODS.items()}.get(value.lower())
        if not neighbourhood:
            raise line.error(f"the neighborhood {quoted(value)} is none of {', '.join(_NEIGHBOURHOODS)}")
        self._cells = neighbourhood.cells
        self._known_symmetries = ["none", *neighbourhood.symmetries.split(), "permute"]

    def _take_symmetries(self, line: RuleLine, value: str) -> None:
        self._symmetries = value.lower()
        if self._symmetries not in self._known_symmetries:
            raise line.error(f"the symmetries {quoted(value)} are none of {', '.join(self._known_symmetries)}")

    def _check_length(self, body: list[RuleLine]) -> None:
        """A table with too many lines is refused before any of them is read."""
        transitions = (line for line in body if not _VARIABLE.match(line.text))
        if first_too_many := next(islice(transitions, MAX_TRANSITIONS // len(self._orders), None), None):
            raise _too_large(first_too_many)

    def _entries(self, body: list[RuleLine]) -> Iterator[_Entry]:
        total = 0
        for line in body:
            if variable := _VARIABLE.fullmatch(line.text):
                self._take_variable(line, variable[1], variable[2])
                continue
            entry = self._entry_of(line)
            total += math.prod(len(self._variables[name]) for name in entry.bound) * len(self._orders)
            if total > MAX_TRANSITIONS:
                raise _too_large(line)
            yield entry

    def _take_variable(self, line: RuleLine, name: str, terms: str) -> None:
        if not line.text.startswith("var"):
            self._section.warn(line, f"{quoted(line.text[:3])} is read as 'var'")
        self._variables[name] = self._states_in_set(line, terms)
        self._known_terms.clear()

    def _states_in_set(self, line: RuleLine, terms: str) -> tuple[int, ...]:
        words = re.findall(r"[^,\s{}=]+", terms)
        if not words:
            raise line.error("a set of states cannot be empty")
        return tuple(dict.fromkeys(state for word in words for state in self._states_of(line, word)))

    def _states_of(self, line: RuleLine, term: str) -> tuple[int, ...]:
        if states := self._variables.get(term) or self._known_terms.get(term):
            return states
        if term[0] == "{" and term[-1] == "}":
            states = self._states_in_set(line, term)
        elif starts_with_number(term):
            states = (self._section.leading_number(line, term, "a state", 0, self._state_count - 1),)
        else:
            raise line.error(f"{quoted(term)} is neither a state nor a variable that is defined above")
        self._known_terms[term] = states
        return states

    def _terms_of(self, line: RuleLine) -> list[str]:
        """With ten states or fewer, a transition may be written without commas."""
        terms, length = _TERM.findall(line.text), len(self._cells) + 2
        if terms and "," not in line.text and self._state_count <= 10:
            starts_with_digits = len(terms[0]) >= length and terms[0][:length].isdigit()
            if len(terms) == 1 or starts_with_digits:
                terms = [*terms[0], *terms[1:]]
        shape = f"a transition has {length} parts (a cell, its neighbours and its next state)"
        if len(terms) < length:
            raise line.error(f"{shape}, not {len(terms)}")
        if len(terms) > length:
            self._section.warn(line, f"{shape}, so {quoted(' '.join(terms[length:]))} is passed over")
        return terms[:length]

    def _entry_of(self, line: RuleLine) -> _Entry:
        terms = self._terms_of(line)
        states = [self._states_of(line, term) for term in terms]
        bound = sorted({term for term in terms if term in self._variables and terms.count(term) > 1})
        if len(states[-1]) > 1 and terms[-1] not in bound:
            raise line.error(
                f"the next state {quoted(terms[-1])} must be one state, or a variable used earlier in the line"
            )
        return _Entry(terms, states, bound)

    @cached_property
    def _orders(self) -> list[tuple[int, ...]]:
        """The ways in which the symmetries reorder a transition's neighbours."""
        count = len(self._cells)
        # A name such as "rotate4reflect" gives the number of turns.
        turns = int(re.sub("[^0-9]", "", self._symmetries) or 1)
        if self._symmetries == "reflect":
            turns = 2
        signs = (1, -1) if "reflect" in self._symmetries else (1,)
        starts = range(0, count, count // turns)
        return sorted({tuple((start + sign * i) % count for i in range(count)) for start in starts for sign in signs})

    def _transitions(self, entries: list[_Entry]) -> Iterator[Transition]:
        """Of the variables that a line repeats, the first by name varies fastest."""
        mask_of = cache(lambda states: sum(1 << state for state in states))
        for terms, states, bound in entries:
            states_of = dict(zip(terms, states, strict=True))
            masks = {term: mask_of(own) for term, own in states_of.items()}
            for values in product(*(states_of[name] for name in reversed(bound))):
                masks |= {name: 1 << state for name, state in zip(reversed(bound), values, strict=True)}
                centre, *around, result = (masks[term] for term in terms)
                for ordered in {tuple(around[place] for place in order) for order in self._orders}:
                    yield Transition(centre, ordered, result.bit_length() - 1)

    def orientations(self) -> tuple[Orientation, ...]:
        def keeps_rule(orientation: Orientation) -> bool:
            moved = [orientation.of_cell(*cell) for cell in self._cells]
            if set(moved) != set(self._cells):
                return False
            return self._symmetries == "permute" or tuple(map(self._cells.index, moved)) in self._orders

        return tuple(filter(keeps_rule, ORIENTATIONS))


def _too_large(line: RuleLine) -> PatternError:
    return line.error(
        f"with its variables and symmetries, the table passes the limit of {MAX_TRANSITIONS:,} transitions"
    )
