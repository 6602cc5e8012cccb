"""A lesson scene's words, with the figures of its run filled in."""

import re
from collections.abc import Mapping
from functools import cache
from string import Formatter
from typing import Any

from ravine.lessons.facts import Value, holds, measure, operands, written
from ravine.lessons.lesson import LessonScene, lessons
from ravine.mathml import mathml
from ravine.race import run
from ravine.result import Result
from ravine.wording import Words


def placeholders(text: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(text) if name]


def _filled(text: str, scene: LessonScene, values: Mapping[str, Value]) -> str:
    figures = {name: written(values[name], scene.facts[name].digits) for name in values}
    return re.sub(" ([=<×+−]) ", "\u00a0\\1\u00a0", text.format(**figures))  # keeps x = 1 on a line


@cache
def told(lesson: str, number: int, language: str) -> dict[str, Any]:
    """Its figures are those of the scene as written, whatever is done to it afterwards."""
    scene, words = lessons()[lesson].scenes[number - 1], Words(language)
    values = measure(scene.facts, run(scene.staged(words)))
    prose = {
        key: _filled(scene.says(words, key), scene, values) for key in ("ask", "explain", "try")
    }
    return prose | {
        "choices": scene.says(words, "choices"),
        "answer": scene.answer - 1,
        "equation": mathml(scene.equation),
        "asks_at": scene.asks_at,
    }


def goal_state(scene: LessonScene, result: Result, words: Words) -> dict[str, Any] | None:
    """Whether the run on screen meets the scene's goal. It measures no more than it must."""
    if not scene.goal:
        return None
    progress = scene.says(words, "progress")
    wanted = {*placeholders(progress), *(n for need in scene.goal.needs for n in operands(need))}
    wanted |= {fact.per for name, fact in scene.facts.items() if name in wanted and fact.per}
    values = measure({name: fact for name, fact in scene.facts.items() if name in wanted}, result)
    return {
        "met": all(holds(need, values) for need in scene.goal.needs),
        "progress": _filled(progress, scene, values),
    }
