"""Colours and markers. A runner's `style` picks one of each, the same everywhere."""

from typing import Any

# The first four stay apart under the common kinds of colour blindness. Markers do the rest.
THEMES: dict[str, dict[str, Any]] = {
    "light": {
        "runners": [
            *("#cf420a", "#0b62b5", "#007f65", "#a6309b", "#976800"),
            *("#22272e", "#077c9f", "#6741d9", "#8a4b2d", "#5c7d00"),
        ],
        "paper": "#ffffff",
        "ink": "#1b2430",
        "muted": "#566273",
        "grid": "#e6eaf0",
        "low": "#fdfefe",  # the landscape, from its floor to its walls
        "high": "#b3c2d4",
        "contour": "#8fa0b5",
        "void": "#f3dede",  # where the loss has no value
        "weight": 1.0,  # of the runners' lines and markers
        "projector": {
            "weight": 1.5,
            "ink": "#000000",
            "muted": "#1b2430",
            "grid": "#d5dce6",
            "contour": "#66788f",
        },
    },
    "dark": {
        "runners": [
            *("#ff8a4c", "#5cb3ff", "#35d9ad", "#f08ae3", "#ffd24d"),
            *("#f2f5f8", "#7fe3f5", "#b197fc", "#d9a583", "#b5e048"),
        ],
        "paper": "#0e131b",
        "ink": "#e8edf4",
        "muted": "#9aa8ba",
        "grid": "#222b39",
        "low": "#0b1017",
        "high": "#3b4c66",
        "contour": "#56688a",
        "void": "#3a2024",
        "weight": 1.0,
        "projector": {
            "weight": 1.5,
            "ink": "#ffffff",
            "muted": "#e8edf4",
            "grid": "#2c3748",
            "contour": "#7f92b4",
        },
    },
}
MARKERS = ("circle", "square", "triangle-up", "diamond", "triangle-down", "pentagon", "hexagon")
STATIONARY_MARKERS = {
    "lowest": "star",
    "minimum": "circle-open-dot",
    "saddle": "x-thin-open",
    "maximum": "triangle-up-open",
}


def colour(style: int, theme: str = "light") -> str:
    colours = THEMES[theme]["runners"]
    return str(colours[style % len(colours)])


def marker(style: int) -> str:
    return MARKERS[style % len(MARKERS)]
