"""Descriptions of controls, from which static/controls.js builds them.

Each has the dotted `path` of its value in the scenario, a `label` to show, and a `name` for
screen readers and tests.
"""

from collections.abc import Mapping
from typing import Any

from optim_core.parameter import Parameter

Control = dict[str, Any]


def slider(path: str, param: Parameter, label: str, name: str = "", **more: Any) -> Control:
    """A slider with a typed value and a reset, or a tick box for a switch.

    `off` is the value, 0 or None, that the left end stands for; `off_right` is the same for the
    right end, and `off_text` is shown for it. `paths` sets several values at once.
    """
    return {
        "kind": "switch" if param.scale == "switch" else "slider",
        "path": path,
        "label": label,
        "name": name or label,
        "range": param.slider,
        "scale": param.scale,
        "whole": param.whole,
        "reset": param.default,
        **more,
    }


def number(path: str, label: str, name: str = "") -> Control:
    return {"kind": "number", "path": path, "label": label, "name": name or label}


def together(*members: Control) -> Control:
    """Controls that make no sense apart, so that no line ends between them."""
    return {"kind": "together", "members": members}


def text(path: str, label: str, name: str = "", **more: Any) -> Control:
    return {"kind": "text", "path": path, "label": label, "name": name or label, **more}


def toggle(path: str, label: str, **more: Any) -> Control:
    """A button that stays pressed. `on` and `off` are its values, if not true and false."""
    return {"kind": "toggle", "path": path, "label": label, "name": label, **more}


def choice(path: str, name: str, options: Mapping[str, str], **more: Any) -> Control:
    """A menu. The option "" unsets the value; `shows` is the path of the value to display."""
    listed = list(options.items())
    return {"kind": "choice", "path": path, "label": "", "name": name, "options": listed, **more}
