"""Pictures of patterns, and photographs with unusual metadata."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin

import lifelab
from lifelab.formats.photos import SAMPLE, read_photo

WHITE, BLACK, GREY = (255, 255, 255), (0, 0, 0), (200, 200, 200)
pytestmark = pytest.mark.filterwarnings("error")


def encoded(image, kind="PNG", **options):
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def drawn(name, size, dead=WHITE, alive=BLACK, lines=None, margin=2):
    pattern = lifelab.load(name)
    cells = pattern.alive.window(pattern.bounds.grown(margin)).repeat(size, 0).repeat(size, 1)
    pixels = np.array([dead, alive], np.uint8)[cells.astype(int)]
    if lines:
        pixels[size - 1 :: size] = pixels[:, size - 1 :: size] = lines
    return Image.fromarray(pixels)


def assert_shows(data, name):
    assert lifelab.parse(data).alive.moved_to(0, 0) == lifelab.load(name).alive.moved_to(0, 0)


NAMES = st.sampled_from(["glider", "blinker", "pulsar", "gosper glider gun", "beehive", "tub", "acorn", "eater 1"])


@given(
    NAMES,
    st.integers(1, 17),
    st.permutations([WHITE, (20, 30, 90)]),
    st.sampled_from(["PNG", "GIF"]),
    st.integers(1, 3),
)
def test_any_whole_scale_in_either_polarity(name, size, colours, kind, margin):
    assert_shows(encoded(drawn(name, size, *colours, margin=margin), kind), name)


@given(NAMES, st.integers(5, 17), st.sampled_from([GREY, WHITE, BLACK]))
def test_grid_lines_of_any_colour(name, size, lines):
    assert_shows(encoded(drawn(name, size, lines=lines)), name)


@pytest.mark.parametrize(
    "options", [{}, {"cell_size": 1}, {"cell_size": 3, "grid": True}, {"margin": 1, "cell_size": 7}, {"theme": "print"}]
)
def test_our_own_images_open_again(tmp_path, options):
    lifelab.load("gosper glider gun").save(tmp_path / "gun.png", **options)
    assert_shows((tmp_path / "gun.png").read_bytes(), "gosper glider gun")
    assert lifelab.load(tmp_path / "gun.png").name == "Gosper glider gun"


@pytest.mark.parametrize(("name", "size"), [("glider", 1), ("block", 1), ("bi-block", 1), ("glider", 8)])
def test_a_bitmap_has_black_cells(name, size):
    assert_shows(encoded(drawn(name, size, margin=0).convert("1"), "PPM"), name)


@pytest.mark.parametrize(("image", "name", "warning"), [
    (drawn("block", 8), "block", "blocks or lone cells"), (drawn("glider", 4, margin=0), "glider", "no empty border"),
])  # fmt: skip
def test_a_guess_is_said(image, name, warning):
    with pytest.warns(lifelab.PatternWarning, match=warning):
        assert_shows(encoded(image), name)


def test_an_uneven_scale_is_said_and_a_photograph_refused():
    with pytest.warns(lifelab.PatternWarning, match="not a whole number"):
        lifelab.parse(encoded(drawn("pulsar", 1).resize((111, 111), Image.Resampling.NEAREST)))
    with pytest.raises(lifelab.PatternError, match="picture is no pattern"):
        lifelab.load(SAMPLE)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@given(st.binary(max_size=40), st.sampled_from([b"", b"II*\0\x08\0\0\0", b"MM\0*\0\0\0\x08\0\x02\x01\x12\0\x03"]))
def test_malformed_exif_does_not_cost_the_photograph(tmp_path, kind, tail, head):
    (path := tmp_path / "photo").write_bytes(
        encoded(Image.new("RGB", (4, 4), "red"), kind, exif=b"Exif\0\0" + head + tail)
    )
    assert read_photo(path)[0].shape == (3, 4, 4)


def test_megabytes_of_xmp_do_not_cost_the_photograph(tmp_path):
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", "x" * 3_000_000, zip=True)
    Image.new("RGB", (4, 4)).save(tmp_path / "photo.png", pnginfo=text)
    assert read_photo(tmp_path / "photo.png")[0].shape == (3, 4, 4)
