"""Results as HTML for Jupyter, in which an oscillator or a spaceship moves."""

import base64
import tempfile
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from lifelab.analysis.short_period import short_period
from lifelab.core import Pattern, Progress, counted
from lifelab.engines.stepping import AT_ONCE
from lifelab.render.animation import Animation, AnimationRenderer, animation_period
from lifelab.render.figures.figure import FigureOptions
from lifelab.render.figures.layout import lay_out_figure
from lifelab.render.figures.png import image_of
from lifelab.render.image import ImageStyle, png_bytes

# The side of a pattern's own picture, and of one in a row of a table.
_LARGE_PIXELS = 600
_SMALL_PIXELS = 96
# These keep a notebook small: a table's rows, an animation's frames, and the text of one value.
_MAX_ROWS = 20
_MAX_FRAMES = 300
_MAX_CHARACTERS = 400


def png_of(pattern: Pattern, pixels: int = _LARGE_PIXELS) -> bytes:
    return png_bytes(image_of(lay_out_figure(pattern, ImageStyle(margin=1, fit=pixels), FigureOptions(), Progress())))


def _gif_of(pattern: Pattern, pixels: int) -> bytes | None:
    """One period, if it has a short one. An animation would leave out the notes."""
    if pattern.photo or pattern.notes or not 1 < (short_period(pattern) or 0) <= _MAX_FRAMES:
        return None
    timing = animation_period(pattern, Progress(), AT_ONCE)
    if not 1 < timing.period <= _MAX_FRAMES:
        return None
    size = max(1, min(16, pixels // (max((pattern.bounds or (1,))[-2:]) + 4)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "period.gif")
        AnimationRenderer(pattern, Animation(), ImageStyle(size, 1), timing, options=AT_ONCE).write(path, Progress())
        return path.read_bytes()


def _picture(pattern: Pattern, pixels: int) -> str:
    if gif := _gif_of(pattern, pixels):
        return _image_tag(pattern, "gif", gif)
    return _image_tag(pattern, "png", png_of(pattern, pixels))


def _image_tag(pattern: Pattern, kind: str, data: bytes) -> str:
    return f'<img alt="{escape(repr(pattern))}" src="data:image/{kind};base64,{base64.b64encode(data).decode()}">'


def _facts(result: Any) -> dict[str, Any]:
    if isinstance(result, Pattern):
        return {"name": result.name, "population": result.population, "bounds": result.bounds and list(result.bounds)}
    return dict(result.as_dict())


def _text(value: object) -> str:
    if isinstance(value, Mapping):
        value = ", ".join(f"{key}: {each}" for key, each in value.items() if each is not None)
    if value is None:
        return ""
    text = f"{value:.4g}" if isinstance(value, float) else str(value)
    return escape(text if len(text) <= _MAX_CHARACTERS else f"{text[:_MAX_CHARACTERS]}…")


def _row(cells: list[str], tag: str = "td") -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align: left">{cell}</{tag}>' for cell in cells) + "</tr>"


def _pattern_in(result: object) -> Pattern | None:
    pattern = result if isinstance(result, Pattern) else getattr(result, "pattern", None)
    return pattern if isinstance(pattern, Pattern) else None


def _table(results: list[Any]) -> str:
    shown = [(_pattern_in(each), _facts(each)) for each in results[:_MAX_ROWS]]
    keys = [key for key in (shown[0][1] if shown else ()) if key != "rle" and any(row[key] for _, row in shown)]
    rows = [
        _row([_picture(pattern, _SMALL_PIXELS) if pattern else "", *(_text(facts[key]) for key in keys)])
        for pattern, facts in shown
    ]
    rest = f", of which these are the first {_MAX_ROWS}" if len(results) > _MAX_ROWS else ""
    return f"<p>{counted(len(results), 'result')}{rest}</p><table>{_row(['', *keys], 'th')}{''.join(rows)}</table>"


def html_of(result: Any) -> str | None:
    """None leaves a pattern that does not move to its PNG, and a list that the user has changed to its text."""
    if isinstance(result, Pattern):
        gif = _gif_of(result, _LARGE_PIXELS)
        return _image_tag(result, "gif", gif) if gif else None
    if isinstance(result, list):
        return _table(result) if len({type(each) for each in result}) <= 1 else None
    pattern, facts = _pattern_in(result), _facts(result)
    title = facts.pop("summary", None)
    facts = {key: value for key, value in facts.items() if key != "rle" and value not in (None, "", (), [])}
    return "".join(
        [
            f"<p><b>{_text(title)}</b></p>" if title else "",
            _picture(pattern, _LARGE_PIXELS // 2) if pattern else "",
            f"<table>{''.join(_row([key, _text(each)]) for key, each in facts.items())}</table>",
        ]
    )
