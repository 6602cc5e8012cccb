"""Hypothesis strategies for input that is nearly right."""

import copy

from hypothesis import strategies as st

FULL = {
    "version": 1,
    "surface": {
        "id": "linear_fit",
        "model": "a x + b",
        "window": [-3, 3, -2, 2],
        "data": {"points": [[0, 1], [1, 2.5], [2, 2]], "standardize": True, "holdout": 0.3},
    },
    "start": [1, -1],
    "steps": 12,
    "seed": 3,
    "noise": 0.1,
    "repeats": 2,
    "runners": [
        {"optimizer": "adam", "params": {"lr": 0.1}, "batch_size": 1, "label": "é中", "clip": 2},
        {"optimizer": "custom", "rule": "x -= lr*g", "schedule": {"kind": "step"}, "style": 3},
    ],
    "view": {
        "x_axis": "epochs",
        "curve": "batch",
        "lens": [0, 1],
        "chord": [[0, 0], [1, 1]],
        "three_d": True,
    },
}
TYPED = FULL | {
    "surface": {"formula": "a x^2 + log(y + 3)", "params": {"a": 2}, "window": [-3, 3, -2, 2]},
    "runners": [{"optimizer": "cg"}, {"optimizer": "newton", "params": {"lr": 1, "damping": 0}}],
}

_EDGES = st.sampled_from(
    [0, -1, 1, 2, 1e-300, 1e300, -1e100, 1e100, 1e-100, 5e-324, 10**30, "", "x"]
)
junk = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers(-5, 300) | st.text(max_size=6) | _EDGES,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=4,
)


def _places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from _places(item)


@st.composite
def mutated(draw, *originals):
    """One of the values, with up to two of its entries replaced."""
    value = copy.deepcopy(draw(st.sampled_from(originals)))
    for _ in range(draw(st.integers(1, 2))):
        places = list(_places(value))
        holder, key = places[draw(st.integers(0, len(places) - 1))]
        holder[key] = draw(_EDGES | junk)
    return value
