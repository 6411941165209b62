"""What `core` needs of the layers above it. Each method imports its own work, so that a call loads no more."""

from typing import Any

from lifelab.core import Pattern, PatternError, Progress, Rule
from lifelab.core.backend import Backend, FilePath, Options, ResultList


class _UpperLayers:
    def advance(self, pattern: Pattern, generations: int, engine: str) -> Pattern:
        from lifelab.engines.stepping import advanced

        return advanced(pattern, generations, name=engine)

    def rewind(self, pattern: Pattern, generations: int) -> Pattern:
        from lifelab.analysis.reactions.rewinding import rewound

        return rewound(pattern, generations)

    def history(self, pattern: Pattern, generations: int) -> list[tuple[int, int, int, int]]:
        from lifelab.engines.births import generation_counts

        return list(generation_counts(pattern, generations, Progress()))

    def objects(self, pattern: Pattern) -> list[Pattern]:
        from lifelab.analysis.budget import MAX_POPULATION, MAX_SPAN
        from lifelab.analysis.known_patterns import name_of
        from lifelab.analysis.objects.board_objects import find_objects

        live = pattern.without_colours
        span = max(box.width, box.height) if (box := pattern.bounds) else 0
        if pattern.population > MAX_POPULATION or span > MAX_SPAN:
            raise PatternError(f"objects are listed for up to {MAX_POPULATION:,} cells and 2^50 across; crop it first")
        found = ResultList[Pattern]()
        for thing in sorted(find_objects(live), key=lambda thing: (thing.reach.y, thing.reach.x)):
            cells = live.wrapped(thing.tree)
            name = thing.name or name_of(thing.apgcode, live.rule) or ""
            board = cells if pattern.scores is None else pattern.board.with_notes(()) & cells
            found.append(Pattern(board, pattern.rule, pattern.generation, name))
        return found

    def find(self, pattern: Pattern, needle: Pattern | FilePath, exact: bool) -> list[Any]:
        from lifelab.api.matching import find

        return find(needle, pattern, exact=exact)

    def replace(
        self, pattern: Pattern, old: Pattern | FilePath, new: Pattern | FilePath, align: bool, exact: bool
    ) -> Pattern:
        from lifelab.api.matching import replace

        return replace(old, new, pattern, align=align, exact=exact)

    def save(self, pattern: Pattern, path: FilePath, style: Options, timing: Options, figure: Options) -> None:
        from lifelab.api.arguments import warn
        from lifelab.render.animation import Animation
        from lifelab.render.export import export
        from lifelab.render.figures.figure import FigureOptions
        from lifelab.render.image import ImageStyle
        from lifelab.render.themes import theme_named

        look = ImageStyle(style["cell_size"], style["margin"], style["grid"], theme_named(style["theme"]))
        warn(export(pattern, path, look, animation=Animation(**timing), options=FigureOptions(**figure)))

    def to_rle(self, pattern: Pattern) -> str:
        from lifelab.api.arguments import warn
        from lifelab.formats.writer import format_for, losses, write_text

        warn(losses(pattern, format_for(".rle")))
        return write_text(pattern)

    def png_of(self, pattern: Pattern) -> bytes:
        from lifelab.api.notebook import png_of

        return png_of(pattern)

    def html_of(self, result: object) -> str | None:
        from lifelab.api.notebook import html_of

        return html_of(result)

    def installed_table(self, name: str, only_users: bool) -> Rule:
        from lifelab.formats.rule_files import RuleFinder

        return RuleFinder().find(name, only_users)


# `core.backend.backend()` fetches this. The annotation makes mypy check the class against the protocol.
BACKEND: Backend[Pattern, Rule] = _UpperLayers()
