from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import lifelab
from lifelab.core import CHANNELS, DIRECTIONS, Photo, PhotoSettings
from lifelab.engines.multistate.effects import EFFECTS
from lifelab.formats.photos import read_photo
from tests.support import cells_of, reread, run

AROUND = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]


def noise(*shape, seed=1):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def naive_channel(values, alive, settings, generations):
    """Pixel by pixel."""
    height, width = values.shape
    for _ in range(generations):
        old, before, values, alive = values, alive, values.copy(), alive.copy()
        for y, x in np.ndindex(height, width):
            parents = [at for dy, dx in AROUND if before[at := ((y + dy) % height, (x + dx) % width)]]
            alive[y, x] = len(parents) == 3 or (len(parents) == 2 and before[y, x])
            dx, dy = DIRECTIONS[settings.direction]
            if alive[y, x] and settings.effect == "pull":
                values[y, x] = old[(y + dy) % height, (x + dx) % width]
            elif alive[y, x] and settings.effect == "logistic":
                values[y, x] = settings.rate * old[y, x] * (1 - old[y, x])
            elif alive[y, x] and not before[y, x]:
                values[y, x] = sum(old[at] for at in parents) / 3
    return values


photo_settings = st.builds(
    PhotoSettings,
    st.sampled_from(list(EFFECTS)),
    st.sampled_from(list(DIRECTIONS)),
    st.sampled_from([3.5, 2.8]),
    st.sampled_from(list(CHANNELS)),
    st.sampled_from([130, 80]),
    st.booleans(),
)


@given(photo_settings, st.integers(1, 9), st.integers(1, 9), st.integers(0, 99))
def test_the_effects_follow_their_definitions_and_survive_saving(settings, height, width, seed):
    pixels = noise(4, height, width, seed=seed)
    photo = Photo(pixels, settings)
    halfway = replace(lifelab.Pattern.on_photo(photo), name="A & B").advance(2)
    later = reread(halfway, ".lifepic").advance(3)
    is_grey = settings.channels == "brightness"
    for channel in range(4):
        level = photo.brightness() if is_grey else pixels[channel]
        generations = 5 if channel < 3 or settings.channels == "rgba" else 0
        alive = (level < settings.threshold) != settings.is_inverted
        expected = naive_channel(pixels[channel] / 255, alive, settings, generations)
        assert np.abs(later.photo.levels[channel] - expected * 255).max() < 0.501
    assert later.generation == 5
    assert later.name == "A & B"
    assert later.photo.settings == settings


def test_the_command_writes_generation_n_or_the_run(tmp_path):
    Image.fromarray(pixels := noise(10, 14, 3)).save(source := tmp_path / "in.png")
    for name in ("out.png", "out.apng"):
        assert run("photo", source, tmp_path / name, "-g", 7, "--every", 3).exit_code == 0
    red = pixels[..., 0]
    with Image.open(tmp_path / "out.png") as still, Image.open(tmp_path / "out.apng") as animated:
        assert np.array_equal(np.asarray(still)[..., 0], naive_channel(red, red < 130, PhotoSettings(), 7))
        assert animated.n_frames == 4
        assert np.array_equal(animated, pixels)
        animated.seek(3)
        assert np.array_equal(animated, still)


@pytest.mark.parametrize(
    ("mode", "value", "name", "expected"),
    [
        ("L", 90, "a.jpg", (90, 90, 90)),
        ("1", 1, "a.png", (255, 255, 255)),
        ("LA", (90, 7), "a.png", (90, 90, 90, 7)),
        ("I;16", 0x5A00, "a.png", (90, 90, 90)),
        ("P", (9, 8, 7), "a.png", (9, 8, 7)),
        ("CMYK", (0, 255, 255, 0), "a.jpg", (255, 0, 0)),
        ("RGBA", (9, 8, 7, 6), "a.webp", (9, 8, 7, 6)),
    ],
)
def test_every_kind_of_pixel_is_read(tmp_path, mode, value, name, expected):
    Image.new(mode, (3, 2), value).save(tmp_path / name, lossless=True)
    assert tuple(read_photo(tmp_path / name)[0][:, 1, 2]) == expected


def test_a_photograph_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(pixels := noise(2, 3, 3)).save(tmp_path / "a.png", exif=exif)
    assert np.array_equal(np.moveaxis(read_photo(tmp_path / "a.png")[0], 0, 2), np.rot90(pixels, -1))


def test_bad_pictures_cost_one_line(tmp_path):
    Image.fromarray(noise(64, 64, 3)).save(whole := tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes(whole.read_bytes()[:300])
    (tmp_path / "text.png").write_text("bo$2bo$3o!")
    for name, cause in (("cut.png", "truncated"), ("text.png", "not a JPEG"), ("none.png", "no such file")):
        result = run("photo", tmp_path / name, tmp_path / "out.png", "-g", 1)
        assert result.exit_code == 1
        assert result.stderr.count("\n") == 1
        assert cause in result.stderr
    assert "larger than the picture" in run("photo", "squares:2x4", tmp_path / "out.png", "--start", "max").stderr
    assert "limit of 10,000 frames" in run("photo", whole, tmp_path / "out.gif", "-g", "1e9").stderr
    assert not list(tmp_path.glob("out*"))


def test_a_picture_becomes_a_pattern(tmp_path):
    Image.fromarray(np.array([[0, 129, 130], [255, 10, 200]], np.uint8)).save(tmp_path / "a.png")
    Image.new("L", (40, 40), 191).save(tmp_path / "grey.png")
    run("photo", tmp_path / "a.png", tmp_path / "a.rle")
    run("photo", tmp_path / "grey.png", tmp_path / "grey.rle", "--dither")
    assert cells_of(lifelab.load(tmp_path / "a.rle")) == {(0, 0), (1, 0), (1, 1)}
    assert lifelab.load(tmp_path / "grey.rle").population == pytest.approx(400, abs=25)


def test_cells_can_start_as_a_pattern(tmp_path):
    run("photo", "sample", tmp_path / "max.lifepic", "-g", 20, "--start", "max")
    assert lifelab.load(tmp_path / "max.lifepic").board.counts == (lifelab.load("max").advance(20).population,) * 3


def test_the_first_saved_format_opens_and_damage_is_named():
    text = (Path(__file__).parent.parent / "data/picture-1.lifepic").read_text()
    photo = Photo(noise(3, 6, 8), PhotoSettings("logistic"))
    stored = lifelab.parse(text)
    assert stored == lifelab.Pattern.on_photo(photo).advance(2)
    assert np.array_equal(stored.photo.pixels, lifelab.Pattern.on_photo(photo).advance(2).photo.pixels)
    for damaged in (text[:-30], text.replace("[3, 6, 8]", "[3, 7, 8]"), text.replace("picture 1", "picture 2")):
        with pytest.raises(lifelab.PatternError, match=r"damaged|newer"):
            lifelab.parse(damaged)
