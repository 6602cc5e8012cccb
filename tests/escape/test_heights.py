import numpy as np
import pytest

from ravine.figures.heights import choose_heights

X = np.linspace(-1, 1, 2000)
LOSSES = {
    "bowl": X**2,
    "negative": X**3 - 5,
    "steep": np.exp(300 * X),
    "pole": 1 / X,
    "far from zero": 1e6 + X**2,
    "tiny": 1e-30 * X**2,
    "huge": 1.7e308 * X,
    "level": 0 * X + 3,
    "holed": np.where(X > 0, X, np.nan),
}


@pytest.mark.parametrize("logarithmic", [False, True])
@pytest.mark.parametrize("name", LOSSES)
def test_heights_fill_the_box_in_order_and_ticks_tell_the_truth(name, logarithmic):
    losses = np.sort(LOSSES[name])
    heights = choose_heights(losses, logarithmic)
    places = heights.place(losses[np.isfinite(losses)])
    assert (np.diff(places) >= 0).all()
    assert places[[0, -1]] == pytest.approx([0, 0 if name == "level" else 1])
    ticks = heights.ticks()
    assert len({text for _, text in ticks}) == len(ticks) >= 2
    for place, text in ticks:
        assert heights.place(float(text.lstrip("≤≥ "))) == pytest.approx(place, abs=0.01)


def test_a_pole_is_cut_off_and_says_so():
    heights = choose_heights(1 / X**4, False)
    assert heights.high < 1e8 < (1 / X**4).max()
    assert heights.ticks()[-1][1].startswith("≥")


def test_a_logarithmic_height_gives_each_decade_the_same_room():
    heights = choose_heights(np.geomspace(1e-3, 1e9, 500), True)
    low, middle, high = heights.place(np.array([1e2, 1e5, 1e8]))
    assert middle - low == pytest.approx(high - middle, rel=1e-3)
