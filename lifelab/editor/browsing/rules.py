"""The rules that the rule browser offers, each with a sentence and something to run."""

from dataclasses import dataclass
from itertools import islice

from lifelab.core.arrays import Bytes
from lifelab.core.errors import PatternError
from lifelab.core.geometry import Rect
from lifelab.core.pattern import Pattern
from lifelab.core.progress import Progress
from lifelab.core.rules.families import parse_rule
from lifelab.core.rules.grid import Grid, Surface
from lifelab.core.rules.names import notation_of
from lifelab.core.rules.tables.rule_file import TableRule
from lifelab.editor import edits
from lifelab.engines.stepping import AT_ONCE, phases_of
from lifelab.formats.reader import read_file
from lifelab.formats.rule_files import BUILT_IN, installed_names
from lifelab.render.themes import Theme
from lifelab.render.thumbnail import thumbnail
from lifelab.storage.folders import RESOURCES

_PREVIEW_FRAMES = 48
# The sample of a rule table that has no example of its own.
_TABLE_TORUS_CELLS = 36
_TABLE_SOUP_CELLS = 24
_TABLE_SOUP_PERCENT = 50


@dataclass(frozen=True)
class RuleChoice:
    """Its sample is a soup of `soup` cells across on a torus of `side`. A table's sentence is in its file."""

    name: str
    family: str
    sentence: str = ""
    side: int = _TABLE_TORUS_CELLS
    soup: int = _TABLE_SOUP_CELLS
    percent: int = _TABLE_SOUP_PERCENT

    def sample(self, scale: int = 1) -> Pattern:
        """With a `scale`, the torus is that much larger, and so is a soup that fills it."""
        rule = parse_rule(self.name)
        if (example := BUILT_IN / f"{self.name}.rle").exists():
            return read_file(example)[0].pattern.with_rule(rule)
        side = self.side * scale
        soup = self.soup * (scale if self.soup == self.side else 1)
        empty = Pattern(rule=rule.on(Grid(Surface.TORUS, side, side)), name=self.name)
        return edits.random_fill(Rect.centred(soup, soup), self.percent / 100, seed=1)(empty)


def rule_choices() -> list[RuleChoice]:
    lines = (RESOURCES / "named_rules.tsv").read_text("utf-8").splitlines()[1:]
    named = [
        RuleChoice(name, parse_rule(name).family, sentence, int(side), int(soup), int(percent))
        for name, side, soup, percent, sentence in (line.split("\t") for line in lines)
    ]
    # A file's name may also be a notation or another name of a rule, and then stands for that.
    return [*named, *(RuleChoice(name, TableRule.family) for name in installed_names() if notation_of(name) == name)]


def preview_of(choice: RuleChoice, pixels: int, theme: Theme, progress: Progress) -> tuple[str, list[Bytes]]:
    """The line under a rule's name, and the frames of its thumbnail; or, for a faulty table, the fault and none."""
    try:
        sample = choice.sample()
    except PatternError as error:
        return str(error), []
    rule = sample.rule
    area = sample.rule.grid.limits(sample.bounds or Rect(0, 0, 1, 1))
    boards = (phase.board for phase in islice(phases_of(sample, AT_ONCE, progress), _PREVIEW_FRAMES))
    text = choice.sentence or (rule.about if isinstance(rule, TableRule) else "") or rule.on(Grid()).describe()
    return text, [thumbnail(board, pixels, theme, area, margin=0 if rule.grid.is_bounded else 1) for board in boards]
