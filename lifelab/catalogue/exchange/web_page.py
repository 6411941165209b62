"""Entries as one HTML page that needs no other file, and runs no script."""

import base64
import io
from collections.abc import Iterable, Iterator
from html import escape

from PIL import Image

from lifelab.analysis.classify.classification import PERIODIC
from lifelab.catalogue.entry import Entry
from lifelab.catalogue.exchange.indexed_zip import shareable_text
from lifelab.core import Pattern, Progress, counted
from lifelab.render.themes import theme_named
from lifelab.render.thumbnail import animated_thumbnail

# The side of an entry's picture.
_PIXELS = 200
_FRAME_MILLISECONDS = 120
# An entry of a longer period gets a still picture, which keeps the page small.
_LONGEST_PERIOD_SHOWN = 60
_STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; margin: 2rem; color: #1c1b2e; background: #f3f3f8 }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(232px, 1fr)); gap: 1rem; align-items: start }
article { background: #fff; border: 1px solid #d6d6e3; border-radius: 8px; padding: 1rem; overflow-wrap: anywhere }
img { display: block; margin: auto }
h2 { font-size: 1rem; margin: .6rem 0 .2rem }
p { margin: .2rem 0 }
header p, small, summary { color: #62627a }
header { margin-bottom: 1rem }
summary { cursor: pointer }
pre { max-height: 14rem; overflow: auto; font-size: 12px; user-select: all }
details p { white-space: pre-wrap; max-height: 14rem; overflow: auto }
"""


def web_page(entries: Iterable[tuple[Entry, Pattern]], count: int, title: str, progress: Progress) -> Iterator[str]:
    yield (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n"
        f"<header><h1>{escape(title)}</h1><p>{counted(count, 'pattern')}</p></header>\n<main>\n"
    )
    for entry, pattern in entries:
        cells, width, height, _ = entry.features or (entry.population, 0, 0, ())
        facts = [counted(cells, "cell"), f"{width:,} × {height:,}", entry.rule, entry.author, ", ".join(entry.tags)]
        notes = f"<details><summary>Notes</summary><p>{escape(entry.notes)}</p></details>" if entry.notes else ""
        text = shareable_text(entry, pattern)
        yield (
            f'<article><img width="{_PIXELS}" height="{_PIXELS}" alt="{escape(entry.name)}"\n'
            f'src="{_picture(entry, pattern, progress)}">\n'
            f"<h2>{escape(entry.name)}</h2><p>{escape(entry.classification['summary'])}</p>\n"
            f"<p><small>{escape(' · '.join(filter(None, facts)))}</small></p>{notes}\n"
            f"<details><summary>Pattern</summary><pre>{escape(text)}</pre></details></article>\n"
        )
    yield "</main>\n</html>\n"


def _picture(entry: Entry, pattern: Pattern, progress: Progress) -> str:
    """A data address. An oscillator or a ship of a short period moves."""
    period = entry.classification["period"] if entry.classification["kind"] in PERIODIC else 1
    period = period if period <= _LONGEST_PERIOD_SHOWN else 1
    frames = animated_thumbnail(pattern, period, _PIXELS, theme_named("classic"), progress)
    first, *others = map(Image.fromarray, frames)
    data = io.BytesIO()
    first.save(data, "PNG", save_all=True, append_images=others, duration=_FRAME_MILLISECONDS)
    return f"data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"
