"""The kinds of parameter that a search can have. A form has a field for each kind, and a command an option."""

import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from numbers import Real
from typing import Annotated, Any

from lifelab.catalogue.sources import read_source
from lifelab.core import Pattern, PatternError, Rule
from lifelab.core.limits import MAX_WORKERS
from lifelab.core.numbers import whole_argument

# Gives the pattern of an argument that is one or names one, and reports any warnings in the caller's own way.
PatternReader = Callable[[object], Pattern]


class InForm(Enum):
    """Where the window asks for a parameter."""

    ALWAYS = auto()
    UNDER_OPTIONS = auto()
    NEVER = auto()


@dataclass(frozen=True)
class Parameter:
    """How a field of a search is asked for."""

    label: str
    help: str
    _: KW_ONLY
    # What stands for the value in a command's help.
    metavar: str = "TEXT"
    # What a form shows at first, where that is not the field's default.
    suggestion: Any = None
    in_form: InForm = InForm.ALWAYS
    # A command's short option for it, such as -g.
    short_option: str = ""

    def checked(self, name: str, value: Any, read: PatternReader) -> Any:
        """The field's value for an argument; TypeError or ValueError if that will not do."""
        raise NotImplementedError


@dataclass(frozen=True)
class Text(Parameter):
    # What a form shows while the field is empty.
    placeholder: str = ""

    def checked(self, name: str, value: Any, read: PatternReader) -> str:
        if not isinstance(value, str):
            raise TypeError(f"{name} is a string, not {type(value).__name__}")
        return value


@dataclass(frozen=True)
class RuleText(Text):
    """A rule string. A form follows the board's rule until the user types another."""

    def checked(self, name: str, value: Any, read: PatternReader) -> Any:
        return value if isinstance(value, Rule) else super().checked(name, value, read)


@dataclass(frozen=True)
class Size(Text):
    """A box, such as 8x8 or (8, 8). In the window a selection takes its place."""

    def checked(self, name: str, value: Any, read: PatternReader) -> str:
        if isinstance(value, tuple | list):
            return "x".join(map(str, value))
        return super().checked(name, value, read)


@dataclass(frozen=True)
class Flag(Parameter):
    def checked(self, name: str, value: Any, read: PatternReader) -> bool:
        return bool(value)


@dataclass(frozen=True)
class Choice(Parameter):
    choices: Collection[str] = ()
    # Gives the choice that a word stands for, if there are other words for them; else it raises PatternError.
    look_up: Callable[[str], str] | None = None

    def checked(self, name: str, value: Any, read: PatternReader) -> str:
        if self.look_up and isinstance(value, str):
            return self.look_up(value)
        if value not in list(self.choices):
            raise PatternError(f"{name} is one of {', '.join(self.choices)}, not {value!r}")
        return value


@dataclass(frozen=True)
class Number(Parameter):
    """A whole number within the `span` that a form offers."""

    span: range = range(1)
    # Whether a number past the span is a mistake of usage. If not, the search refuses it and says why.
    is_strict: bool = False

    def checked(self, name: str, value: Any, read: PatternReader) -> int:
        number = whole_argument(name, value)
        if self.is_strict and number < self.span[0]:
            raise PatternError(f"{name} is {number}, below {self.span[0]}")
        if self.is_strict and number > self.span[-1]:
            raise PatternError(f"{name} is {number}, past the limit of {self.span[-1]:,}")
        return number


@dataclass(frozen=True)
class Count(Parameter):
    """A whole number of any size, which may be written like 1e6."""

    # What a form shows while the field is empty. With one, the number may be left out.
    placeholder: str = ""

    def checked(self, name: str, value: Any, read: PatternReader) -> int:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        number = whole_argument(name, value)
        if number < 1:
            raise PatternError(f"{name} is {number}, below 1")
        return number


@dataclass(frozen=True)
class Duration(Parameter):
    def checked(self, name: str, value: Any, read: PatternReader) -> Any:
        if not isinstance(value, Real):
            raise TypeError(f"{name} is a number, not {type(value).__name__}")
        return value


@dataclass(frozen=True)
class OnePattern(Parameter):
    """A PATTERN. A form gives its name, which the search reads with `pattern_of`."""

    metavar: str = field(default="PATTERN", kw_only=True)

    def checked(self, name: str, value: Any, read: PatternReader) -> Pattern:
        return read(value)


@dataclass(frozen=True)
class BoardPattern(OnePattern):
    """The pattern that a search works on: a command's argument, and in the window the selection or the board."""

    is_optional: bool = False


@dataclass(frozen=True)
class TargetPattern(OnePattern):
    """The signal that a search is to make: a command's second argument, and in the window the pinned target."""


@dataclass(frozen=True)
class SeveralPatterns(Parameter):
    """Patterns, or names that the search looks up. As text, they have commas between them."""

    @staticmethod
    def names_in(text: str) -> tuple[str, ...]:
        return tuple(name.strip() for name in text.split(",") if name.strip())

    def checked(self, name: str, value: Any, read: PatternReader) -> tuple[Pattern | str, ...]:
        items: Iterable[object] = [value] if isinstance(value, Pattern | str | os.PathLike) else value
        return tuple(item if isinstance(item, str) else read(item) for item in items)


def pattern_of(value: Pattern | str) -> Pattern:
    return value if isinstance(value, Pattern) else read_source(value.strip())[0].pattern


_WORKERS = Number(
    "Workers",
    "How many cores to use at most. Every core unless given.",
    range(1, MAX_WORKERS + 1),
    is_strict=True,
    in_form=InForm.UNDER_OPTIONS,
)
_SCHEDULER = Text(
    "Scheduler",
    "Run on this Dask cluster instead.",
    placeholder="This computer",
    metavar="ADDRESS",
    in_form=InForm.UNDER_OPTIONS,
)
Workers = Annotated[int | None, _WORKERS]
Scheduler = Annotated[str, _SCHEDULER]
Seconds = Annotated[float, Duration("Seconds", "Give up after this long.", metavar="S", in_form=InForm.NEVER)]
