import io
import string
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

import ravine
from optim_core.optimizer import catalogue
from optim_core.work import Cancelled, Work
from ravine.export import Job
from ravine.export.picture import text
from ravine.export.picture.shapes import Box
from ravine.export.picture.slide import Slide
from ravine.export.picture.thinning import extremes, thin_path
from ravine.export.still import PNG_SCALE
from ravine.figures.style import THEMES
from ravine.gallery import gallery
from ravine.wording import LANGUAGES, Words, entries

# Gradient descent halves x and y at each step here: (-4, 2), (-2, 1), (-1, 0.5), ...
HALVING = {
    "surface": {"formula": "x^2 + y^2", "window": [-5, 5, -5, 5]},
    "start": [-4, 2],
    "steps": 4,
    "runners": [{"optimizer": "gd", "params": {"lr": 0.25}}],
}


def job(language="en", theme="light", **fields):
    return Job(ravine.run(HALVING | fields), Words(language), theme)


def picture(made, kind="png"):
    return Image.open(io.BytesIO(made.render(kind)[0]))


def at(made, x, y, scale=PNG_SCALE, pane=0):
    box = Slide(made).landscape.panes[pane].box
    across, down = box.left + (x + 5) / 10 * box.width, box.top + (5 - y) / 10 * box.height
    return int(across * scale), int(down * scale)


@pytest.mark.parametrize("theme", THEMES)
def test_the_path_is_where_the_run_went(theme):
    made = job(theme=theme)
    image, runner = picture(made), ImageColor.getrgb(THEMES[theme]["runners"][0])
    assert image.size == (2560, 1440)
    assert image.getpixel((1, 1)) == ImageColor.getrgb(THEMES[theme]["paper"])
    for x, y in [(-3, 1.5), (-2, 1), (-1, 0.5), (-0.25, 0.125)]:
        assert image.getpixel(at(made, x, y)) == runner
    assert image.getpixel(at(made, -2, -1)) != runner


def test_a_zoom_fills_the_map():
    made = Job(ravine.run(HALVING), Words(), zoom=(-2.5, 0, -1, 1.5))
    image, runner = picture(made), ImageColor.getrgb(THEMES["light"]["runners"][0])
    # Four times as large, so (-2, 1) and (-1, 0.5) are where (-3, 3) and (1, 1) were.
    assert image.getpixel(at(made, -3, 3)) == image.getpixel(at(made, 1, 1)) == runner
    assert image.getpixel(at(made, -2, 1)) != runner


def test_each_panel_has_its_own_runner_and_equal_scales():
    runners = [HALVING["runners"][0], {"optimizer": "gd", "params": {"lr": 0.75}}]
    made = job(runners=runners, view={"panels": True})
    image, second = picture(made), ImageColor.getrgb(THEMES["light"]["runners"][1])
    assert image.getpixel(at(made, 2, -1, pane=1)) == second
    assert image.getpixel(at(made, 2, -1, pane=0)) != second
    assert all(p.box.width == pytest.approx(p.box.height) for p in Slide(made).landscape.panes)


def test_undefined_ground_is_marked():
    made = job(surface={"formula": "sqrt(-x) + y^2", "window": [-5, 5, -5, 5]})
    image, void = picture(made), ImageColor.getrgb(THEMES["light"]["void"])
    for x, is_void in ((3, True), (-3, False)):
        left, top = at(made, x, -3)
        assert (void in {image.getpixel((left + k, top)) for k in range(20)}) == is_void


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "fields",
    [
        {"steps": 0},
        {"steps": 2000, "runners": [{"optimizer": "gd", "params": {"lr": 3}}]},
        {
            "steps": 900,
            "runners": [{"optimizer": "gd", "params": {"lr": 3}}],
            "view": {"loss_axis": "linear"},
        },
        {
            "steps": 500,
            "noise": 1,
            "repeats": 9,
            "runners": [{"optimizer": "gd", "params": {"lr": 2}}],
        },
        {"surface": {"formula": "0x + 0y"}},
        {"surface": {"formula": "x - y^2"}, "view": {"x_axis": "evaluations"}},
        {"surface": {"formula": "x^2 + y^2", "window": [0, 1e-30, 0, 1e-30]}},
        {"surface": {"formula": "x^2 + y^2", "window": [-1e90, 1e90, -1, 1]}},
        {"surface": {"id": "logistic_fit", "data": {"holdout": 0.3}}, "view": {"curve": "holdout"}},
        {
            "surface": {"model": "a x + b", "data": {"points": [[1, 2]]}},
            "view": {"x_axis": "epochs"},
        },
        {"view": {"gradient_field": True, "lens": [0, 0], "chord": [[1, 1], [1, 1]]}},
        {
            "surface": {"formula": "sqrt(-x) + y"},
            "view": {"lens": [1, 0], "chord": [[1, 1], [2, 1]]},
        },
    ],
    ids=lambda fields: str(fields)[:60],
)
def test_awkward_scenes_are_drawn(fields):
    made = job(**fields)
    colour = THEMES["light"]["runners"][0]
    assert ImageColor.getrgb(colour) in {found for _, found in picture(made).getcolors(2**20)}
    source = made.render("svg")[0].decode()
    assert colour in source
    assert "nan" not in source


def test_no_glyph_is_missing():
    texts = [entry for language in LANGUAGES for entry in entries(language).values()]
    for owner in [*gallery().values(), *catalogue().values()]:
        texts += [words["name"] for words in owner.text.values()]
        texts += [param.symbol for param in owner.params]
    greek = "αβγδεϵζηθικλμνξοπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
    texts += [string.printable, greek, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻₀₁₂₃₄₅₆₇₈₉ₜᵢₖ−×≤∇√∞…□"]
    assert not text.missing_glyphs("".join(texts))


def test_chinese_comes_from_our_own_font_with_its_own_shapes():
    matplotlib_font = matplotlib.font_manager.findfont("Ravine text", fallback_to_default=False)
    assert "pylopdf_fonts_zh_cn" in str(matplotlib_font)
    one, many = (text.write(letter, (0, 0), 100, "#000")[0].path for letter in "一鞍")
    assert one.get_extents().height < 15 < 80 < many.get_extents().height


def test_says_what_a_picture_cannot_show():
    assert job().render("png")[1] == []
    assert "3D" in job(view={"three_d": True}).render("svg")[1][0]
    assert "ก" in job(runners=[{"optimizer": "gd", "label": "ก"}]).render("svg")[1][0]


def test_labels_stay_text_whatever_matplotlib_is_set_to():
    label = '$\\frac{$ --> <script>"&\x01'
    made = job(runners=[{"optimizer": "gd", "label": label}])
    expected = made.render("png")[0]
    with matplotlib.rc_context(
        {"text.usetex": True, "font.family": "serif", "savefig.bbox": "tight"}
    ):
        text._outline.cache_clear()
        assert made.render("png")[0] == expected
    root = ElementTree.fromstring(made.render("svg")[0])
    assert not [element for element in root.iter() if "script" in element.tag.split("}")[1][:6]]
    assert label[:-1] in "".join(root.itertext())


def test_threads_draw_the_same_picture():
    made = job("zh")
    text._outline.cache_clear()
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(lambda _: made.render("png")[0], range(3)))) == 1


def test_the_gif_plays_the_run_and_reports_progress():
    made, shares = job(), []
    with Work(shares.append):
        animation = picture(made, "gif")
    frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(animation)]
    runner = ImageColor.getrgb(THEMES["light"]["runners"][0])
    reached = [frame.getpixel(at(made, -1, 0.5, scale=1)) == runner for frame in frames]
    assert reached == [False] * 5 + [True] * 6  # step 2 of 4 is the middle of 11 frames
    assert {frame.getpixel((1, 1)) for frame in frames} == {(255, 255, 255)}
    still = np.asarray(picture(made).reduce(PNG_SCALE), float)
    assert np.abs(np.asarray(frames[-1]) - still).mean() < 1
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)


def test_an_animation_can_be_cancelled():
    made = job()
    with Work(lambda _: running.cancel()) as running, pytest.raises(Cancelled):
        made.render("gif")


def test_the_video_ends_on_the_finished_race(tmp_path):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    made = job(steps=1)
    made.save(tmp_path / "race.mp4")
    reader = ffmpeg.read_frames(str(tmp_path / "race.mp4"))
    assert next(reader)["size"] == (1920, 1080)
    for content in reader:
        last = Image.frombytes("RGB", (1920, 1080), content)
    runner = ImageColor.getrgb(THEMES["light"]["runners"][0])
    assert last.getpixel(at(made, -2, 1, scale=1.5)) == pytest.approx(runner, abs=12)


def test_thinning_is_bounded_and_invents_no_segment():
    box, pixels = Box(0, 0, 600, 600), np.random.default_rng(0).uniform(0, 600, (100_001, 2))
    strokes = thin_path(pixels, box, 2500)
    assert strokes.is_sampled
    assert len(strokes.steps) == 2500
    assert np.array_equal(
        strokes.ends, np.stack([pixels[strokes.steps - 1], pixels[strokes.steps]], 1)
    )
    swinging = thin_path(np.tile(pixels[:2], (50_000, 1)), box, 2500)
    assert (len(swinging.steps), swinging.is_sampled) == (1, False)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ([(50, 50), (1e200, 5e199)], [[(50, 50), (104, 77)]]),
        ([(20, -1e9), (20, 1e40)], [[(20, -4), (20, 104)]]),
        ([(-500, -1e40), (-900, 1e60)], []),
        ([(-50, 20), (20, -50)], []),
    ],
)
def test_a_segment_shows_exactly_where_it_crosses_the_window(line, expected):
    ends = thin_path(np.array(line, float), Box(0, 0, 100, 100), 10).ends
    np.testing.assert_allclose(ends, np.reshape(expected, (-1, 2, 2)), atol=1e-5)


def test_a_thinned_curve_keeps_its_spikes():
    pixels = np.c_[np.linspace(0, 400, 100_001), np.zeros(100_001)]
    pixels[[777, 55_555], 1] = 90, -90
    kept = extremes(pixels)
    assert {0, 777, 55_555, 100_000} <= set(kept)
    assert len(kept) <= 4 * 401
