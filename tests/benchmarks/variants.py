"""Three species, and Life on a picture."""

import sys
import tempfile
from pathlib import Path

import numpy as np

import lifelab
from lifelab.core.cells.board import Species
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.rules.photo import Photo, Treatment
from lifelab.core.rules.rule import Rule
from lifelab.engines.multistate.effects import EFFECTS
from lifelab.formats.photos import SAMPLE, read_photo
from tests.benchmarks.measuring import best, heading, one_core, peak_megabytes, row
from tests.benchmarks.window import display


def species_soup():
    dice = np.random.default_rng(1).integers(0, 9, (1024, 1024))
    layers = (QuadTree.from_array(dice == colour, -512, -512) for colour in range(3))
    return lifelab.Pattern(Species.of(layers), Rule.parse("B3/S23Minority:T1024,1024"))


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
            photos = {effect: Photo.of(pixels, Treatment(effect)) for effect in EFFECTS}
            times = (
                f"{effect} {best(lambda: lifelab.Pattern(photo, photo.rule).advance(5000), 1):.1f} s"  # noqa: B023
                for effect, photo in photos.items()
            )
            row(f"5,000 generations of a 512×512 picture: {name}", ", ".join(times))
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "lifelab", "photo", "sample", Path(folder, "out.png"), "-g"]
        peaks = (f"{peak_megabytes([*command, count]):.0f}" for count in ("100", "20000"))
        row("Peak memory of `photo` for 100 and for 20,000 generations", f"{' and '.join(peaks)} MB")
