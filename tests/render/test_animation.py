import numpy as np
import pytest
from PIL import Image, ImageSequence

import lifelab
from lifelab.core import Cancelled, Progress
from lifelab.render.animation import Animation, AnimationPeriod, AnimationRenderer, animation_period
from lifelab.render.image import ImageStyle
from lifelab.render.themes import THEMES, rgb
from tests.support import run


def frames_of(path):
    with Image.open(path) as image:
        return [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]


@pytest.fixture(params=[".gif", ".apng"])
def animated(request, tmp_path):
    def make(source, *options):
        result = run("convert", source, path := tmp_path / f"out{request.param}", *options)
        assert result.exit_code == 0, result.stderr
        make.path = path
        return frames_of(path)

    return make


def populations(frames):
    return [int((frame == rgb(THEMES[0].ramp[0])).all(axis=2).sum()) for frame in frames]


def test_each_frame_is_its_generation(animated):
    frames, pattern = (
        animated("r-pentomino", "--frames", 9, "--every", 5, "--cell-size", 1),
        lifelab.load("r-pentomino"),
    )
    assert populations(frames) == [pattern.advance(5 * index).population for index in range(9)]


def test_frames_that_are_alike_are_all_kept(animated):
    assert len(animated("block", "--frames", 7)) == 7


@pytest.mark.parametrize(("source", "period"), [("pulsar", 3), ("glider", 4), ("lwss", 4), ("pentadecathlon", 15)])
def test_one_period_loops_without_a_seam(animated, source, period):
    for theme in ("classic", "heatmap"):
        longer = animated(source, "--frames", period + 1, "--theme", theme)
        assert np.array_equal(longer[0], longer[-1])
    assert not np.array_equal(longer[0], longer[1])
    assert len(animated(source)) == period


def test_a_glider_on_a_torus_goes_all_the_way_round(animated, tmp_path):
    lifelab.load("glider").with_rule("B3/S23:T6,9").save(tmp_path / "torus.rle")
    assert len(animated(tmp_path / "torus.rle")) == 4 * 18


def test_on_a_vast_torus_the_camera_follows_and_colours_that_never_return_are_no_seamless_loop():
    assert animation_period(lifelab.load("glider").with_rule("B3/S23:T1000"), Progress()) == AnimationPeriod(4, (1, 1))
    assert not animation_period(
        lifelab.parse("x = 3, y = 3, rule = B3/S23Minority\n.A$2.B$3C!"), Progress()
    ).is_seamless


def test_loop_once_and_reflect(animated):
    def plays():
        with Image.open(animated.path) as image:
            return image.info.get("loop", 1), image.info["duration"]

    forwards = populations(animated("acorn", "--frames", 4, "--frame-time", 40))
    assert plays() == (0, 40)
    animated("acorn", "--frames", 4, "--loop", "once")
    assert plays() == (1, 100)
    assert populations(animated("acorn", "--frames", 4, "--loop", "reflect")) == forwards + forwards[2:0:-1]


@pytest.mark.parametrize("theme", [theme.name for theme in THEMES])
def test_the_three_colours_show_in_every_theme(tmp_path, theme):
    row = lifelab.parse("x = 3, y = 1, rule = B3/S23Minority\nABC!")
    for name in ("a.png", "a.gif"):
        row.save(tmp_path / name, cell_size=1, margin=1, theme=theme)
        frame = frames_of(tmp_path / name)[0].astype(int)
        background, red, white, blue = frame[len(frame) // 2, :4]
        assert red.argmax() == 0
        assert tuple(white) == (255, 255, 255)
        assert blue.argmax() == 2
        assert (white - background).mean() > 60


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--frames", 10_001], "10,000 frames"), (["--frames", 9000, "--cell-size", 90], "gigapixels")],
)
def test_too_large_is_refused_before_it_starts(tmp_path, options, cause):
    result = run("convert", "pulsar", tmp_path / "a.gif", *options)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_cancelling_leaves_the_old_file(tmp_path):
    class Impatient(Progress):
        def report(self, fraction):
            if fraction > 0.5:
                raise Cancelled

    (path := tmp_path / "a.gif").write_text("old")
    with pytest.raises(Cancelled):
        AnimationRenderer(lifelab.load("acorn"), Animation(10), ImageStyle(), AnimationPeriod()).write(
            path, Impatient()
        )
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_python_sets_the_time_of_a_frame(tmp_path):
    lifelab.load("blinker").save(tmp_path / "a.gif", frame_time=40)
    with Image.open(tmp_path / "a.gif") as image:
        assert image.info["duration"] == 40
