"""What the text round a pattern says about it: a rule to take, or something that we do not use and must own up to."""

import re
from contextlib import suppress

from lifelab.core import LIFE, PatternError, parse_rule, quoted
from lifelab.core.rules.tables.rule_file import TableRule
from lifelab.formats.builder import PatternBuilder
from lifelab.formats.viewer_script import command_that_changes_cells

_DECLARED = re.compile(
    r"""^[ \t#!/{,"']*(?:C[ \t]+)?rule(?:string)?["']?[ \t]*[=:][ \t]*["']?(?P<rule>[^\s"'][^\n"']{0,200})"""
    r"""|["']rule["'][ \t]*:[ \t]*["'](?P<key>[^\n"']{1,200})"""
    r"""|^[ \t]*(?P<alone>B[0-8][\w-]*/S[\w:,+*-]*)[ \t]*$""",
    re.IGNORECASE | re.MULTILINE,
)
_MENTIONED = re.compile(
    r"\b(?:B[0-8][\w-]{0,60}/S|S[0-8][\w-]{0,60}/B)[\w-]{0,60}|\bHighLife\b|(?<=census/)[\w-]{1,120}", re.IGNORECASE
)
# How far from a pattern its rule is looked for.
REACH = 600


def take_context(builder: PatternBuilder, around: str, earlier: str) -> None:
    """Look at a pattern's comments, at the text `around` it, and at what the `earlier` text has said."""
    if command := command_that_changes_cells(builder.comments):
        builder.warnings.append(f"LifeViewer's script command {command} adds or removes cells; LifeLab does not run it")
    if builder.rule_at is None:
        _look_for_rule(builder, "\n".join(builder.comments), around, earlier)
    if builder.segment.tables.tables and not isinstance(builder.rule, TableRule):
        name = quoted(builder.segment.tables.names[0])
        builder.warnings.append(f"the rule table {name} is not used; the pattern is read as {builder.rule}")


def _look_for_rule(builder: PatternBuilder, comments: str, around: str, earlier: str) -> None:
    if declared := _DECLARED.search(around) or _DECLARED.search(comments[: 10 * REACH]):
        _take_rule(builder, declared[declared.lastgroup or 0].strip(" \t,;"))
        return
    text = f"{around}\n{comments[: 10 * REACH]}\n{earlier}"
    mentions = [*_MENTIONED.findall(text), *(each[each.lastgroup or 0] for each in _DECLARED.finditer(earlier))]
    if other := next(filter(_is_another_rule, mentions), None):
        builder.warnings.append(f"the text mentions {quoted(other)}, but the pattern has no rule and is read as {LIFE}")


def _is_another_rule(text: str) -> bool:
    with suppress(PatternError):
        return not parse_rule(text, None).steps_like(LIFE)
    return False


def _take_rule(builder: PatternBuilder, text: str) -> None:
    try:
        rule, states = builder.parse_rule(text, builder.start)
    except PatternError:
        builder.warnings.append(f"{quoted(text)} names no rule that LifeLab runs; the pattern is read as {LIFE}")
    else:
        builder.cells = builder.bare_pattern().with_rule(rule).board
        builder.deferred = None
        builder.rule = rule
        builder.states = states
