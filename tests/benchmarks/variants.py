"""Three species, and Life on a picture."""

import sys
import tempfile
from pathlib import Path

import numpy as np

import lifelab
from lifelab.core import SPECIES, Board, Photo, PhotoSettings, QuadTree, parse_rule
from lifelab.engines.multistate.effects import EFFECTS
from lifelab.formats.photos import SAMPLE, read_photo
from tests.benchmarks.measuring import best, heading, one_core, peak_megabytes, row
from tests.benchmarks.window import display


def species_soup():
    dice = np.random.default_rng(1).integers(0, 9, (1024, 1024))
    planes = (QuadTree.from_array((dice < 3) * (dice + 1) & bit, -512, -512) for bit in (1, 2))
    return lifelab.Pattern(Board(tuple(planes), SPECIES), parse_rule("B3/S23Minority:T1024,1024"))


def main():
    heading("Measure", "Figure")
    soup, sample = species_soup(), read_photo(SAMPLE)[0]
    with display() as measure:
        row("Three species at 1024×1024, in the window at Max", measure("species"))
    with one_core():
        row("The same, the engine alone", f"{200 / best(lambda: soup.advance(200)):.0f} generations a second")
        for name, pixels in (
            ("the sample", sample),
            ("noise", np.random.default_rng(1).integers(0, 256, sample.shape, np.uint8)),
        ):
            photos = {effect: Photo(pixels, PhotoSettings(effect)) for effect in EFFECTS}
            times = (
                f"{effect} {best(lambda: lifelab.Pattern.on_photo(photo).advance(5000), 1):.1f} s"  # noqa: B023
                for effect, photo in photos.items()
            )
            row(f"5,000 generations of a 512×512 picture: {name}", ", ".join(times))
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "lifelab", "photo", "sample", Path(folder, "out.png"), "-g"]
        peaks = (f"{peak_megabytes([*command, count]):.0f}" for count in ("100", "20000"))
        row("Peak memory of `photo` for 100 and for 20,000 generations", f"{' and '.join(peaks)} MB")
