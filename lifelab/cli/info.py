"""`lifelab info`."""

from lifelab.api.patterns import info
from lifelab.cli.common import Json, ListCells, Pick, Result, Sources, for_each
from lifelab.core import Pattern


def command(sources: Sources, cells: ListCells = False, pick: Pick = None, as_json: Json = False) -> None:
    """Show a pattern's name, rule, population and bounds."""
    for_each(sources, pick, as_json, lambda source, pattern: describe(source, pattern, cells))


def describe(source: str, pattern: Pattern, with_cells: bool) -> Result:
    """What `info` reports of a pattern."""
    bounds, keys = pattern.bounds, info(pattern, cells=with_cells)
    rows = [
        *([("Name", pattern.name)] if pattern.name else []),
        *([("Author", pattern.author)] if pattern.author else []),
        ("Rule", str(pattern.rule)),
        ("Generation", f"{pattern.generation:,}"),
        ("Population", f"{pattern.population:,}"),
        ("Bounds", f"{bounds.width:,} × {bounds.height:,} at x {bounds.x:,}, y {bounds.y:,}" if bounds else "none"),
    ]
    if scores := pattern.scores:
        rows.append(("Scores", ", ".join(f"{colour} {count:,}" for colour, count in scores.items())))
    if (states := pattern.states) is not None:
        names = pattern.board.states.names
        words = "; ".join(f"{names[state - 1]}: {count:,}" for state, count in states.items())
        rows += [] if scores else [("States", words or "none")]
    if (marks := pattern.marks) is not None:
        names = pattern.board.states.names
        rows.append(("Marks", ", ".join(f"{names[state - 1]} {count:,}" for state, count in marks.items()) or "none"))
    if notes := pattern.notes:
        rows.append(("Notes", f"{len(notes):,}"))
    if with_cells:
        rows.append(("Cells", " ".join(f"{x},{y}" for x, y in keys["cells"])))
    return Result(keys, source, rows)
