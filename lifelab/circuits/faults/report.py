"""The public result of a check, and its words."""

from dataclasses import dataclass, field, replace
from typing import Any

from lifelab.analysis.words.names import capitalised, in_sentence, things_in_words, with_article
from lifelab.circuits.faults.findings import Cause, CheckDoubt, CheckFinding, Fault, Inconclusive, Works
from lifelab.core import Cell, Rect, counted

# So long before a fault, the signal that causes it can be seen coming.
_LEAD_GENERATIONS = 8

_FAULT_WORDS = {
    Cause.DAMAGED: "{the_subject}{of_component} is damaged for good",
    Cause.TOO_SOON: "two signals come to the {component} {gap} generations apart, and it needs {repeat_time}",
    Cause.DECAYS: "{the_subject}{of_component} is one cell out of shape, and does not recover",
    Cause.MISSING: "the {component} lacks {a_subject}, which its signal needs",
    Cause.DEBRIS: "{a_subject} is left behind{in_component}",
    Cause.COLLISION: "{a_subject} collides with another ship",
    Cause.OFF_LANE: "{a_subject} misses the input of the {component} by {lanes}",
    Cause.NO_OUTPUT: "{a_subject} goes into the {component}, and the output does not come",
    Cause.DIES: "the reaction{in_component} dies out",
}
_DOUBT_WORDS = {
    CheckDoubt.NO_SIGNAL: "there is no signal to follow",
    CheckDoubt.NO_PARTS: "there are no parts for a signal to go through",
    CheckDoubt.UNKNOWN_REACTION: "nothing is damaged, but it starts in the middle of a reaction that no known part has",
    CheckDoubt.OUT_OF_WORK: "it was followed for {generations}, and neither broke nor was proved to work",
}


@dataclass(frozen=True)
class CheckReport:
    """Whether a circuit works: True if that is proved, False if it breaks, and None if neither is known."""

    works: bool | None
    summary: str
    # Of a circuit that breaks: when, where, in which component or object, and how.
    generation: int | None = None
    bounds: Rect | None = None
    part: str | None = None
    cause: str | None = None
    # A generation shortly before it breaks.
    just_before: int | None = None
    # Of a circuit that works: its period if it runs for ever, and by name the signals that come out.
    period: int | None = None
    outputs: dict[str, int] = field(default_factory=dict)

    def as_dict(self) -> dict[str, Any]:
        """The keys and values that `lifelab check --json` prints."""
        return {
            "works": self.works,
            "summary": self.summary,
            "generation": self.generation,
            "bounds": list(self.bounds) if self.bounds else None,
            "part": self.part,
            "cause": self.cause,
            "just_before": self.just_before,
            "period": self.period,
            "outputs": dict(self.outputs),
        }

    def __str__(self) -> str:
        return self.summary


def report_of(finding: CheckFinding, origin: Cell, start: int) -> CheckReport:
    """The report on a board whose places were counted from `origin`, and whose generations from `start`."""
    if isinstance(finding, Inconclusive):
        doubt = _DOUBT_WORDS[finding.doubt].format(generations=counted(finding.generations, "generation"))
        return CheckReport(None, f"Undecided: {doubt}")
    if isinstance(finding, Works):
        outputs = {in_sentence(name): count for name, count in finding.outputs.items()}
        return CheckReport(True, _works_in_words(finding), period=finding.period, outputs=outputs)
    fault = replace(finding, generation=start + finding.generation, bounds=finding.bounds.shifted(*origin))
    return CheckReport(
        works=False,
        summary=_fault_in_words(fault),
        generation=fault.generation,
        bounds=fault.bounds,
        part=fault.component or capitalised(fault.subject or "") or None,
        cause=fault.cause.value,
        just_before=max(start, fault.generation - _LEAD_GENERATIONS),
    )


def _works_in_words(works: Works) -> str:
    outputs = things_in_words(works.outputs)
    if works.period and outputs:
        words = f"Works: it sends out {outputs} every {counted(works.period, 'generation')}, for ever"
    elif works.period:
        words = f"Works: it repeats every {counted(works.period, 'generation')}, for ever"
    else:
        words = f"Works: it sends out {outputs or 'nothing'}, and is left in working order"
    if works.has_open_end:
        return f"{words}, if what comes out at its open end is taken away"
    return words


def _fault_in_words(fault: Fault) -> str:
    component = in_sentence(fault.component) if fault.component else ""
    what = _FAULT_WORDS[fault.cause].format(
        the_subject=f"the {in_sentence(fault.subject or 'object')}",
        a_subject=with_article(fault.subject or "object"),
        component=component,
        of_component=f" of the {component}" if component else "",
        in_component=f" in the {component}" if component else "",
        lanes=counted(fault.lanes, "lane"),
        gap=fault.gap,
        repeat_time=fault.repeat_time,
    )
    return f"Breaks in generation {fault.generation:,} at ({fault.bounds.x}, {fault.bounds.y}): {what}"
