"""What is said beside a lesson's or a deck's scene, and whether its goal is met."""

import hashlib
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import Field

from optim_core import limits
from ravine import links
from ravine.errors import ScenarioError
from ravine.lessons.deck import Caption, Explanation
from ravine.lessons.lesson import DECK, Lesson, find_lesson, lessons
from ravine.lessons.telling import goal_state, told
from ravine.scenario import Scenario
from ravine.scenario.base import Label, Model
from ravine.stage.frame import Request
from ravine.stage.pack import Keyed
from ravine.wording import Words

Phase = Literal["predict", "play", "explain"]


class OwnScene(Model):
    title: Label
    count: Annotated[int, Field(ge=1, le=limits.DECK_SCENES)]  # of the deck's scenes
    caption: Caption
    explanation: Explanation


class Options(Model):
    lesson: Label
    scene: int  # from 1
    own: OwnScene | None = None  # given for a deck, which only its visitor's session holds
    turn: str = ""  # changes whenever a scene is set up, even the same one again
    phase: Phase = "predict"  # the one to open in
    original: str = ""  # the fingerprint of the scenario as it was set up


def fingerprint(scenario: Scenario) -> str:
    fields = scenario.surface.key + scenario.model_dump_json(exclude={"surface"})
    return hashlib.sha256(fields.encode()).hexdigest()[:16]


def build(request: Request, options: Options) -> dict[str, Any]:
    words = request.words
    section: dict[str, Any] = {"changed": fingerprint(request.scenario) != options.original}
    if own := options.own:
        section["card"] = Keyed((options, words.language), lambda: _own_card(options, own, words))
    else:
        lesson = find_lesson(options.lesson)
        scene = lesson.scene(options.scene)
        section["card"] = Keyed((options, words.language), lambda: _card(options, lesson, words))
        section["goal"] = goal_state(scene, request.result, words)
    try:
        section["race"] = links.link(request.scenario, "./", lang=words.language)
    except ScenarioError:
        section["race"] = None  # too large for a link
    return section


def _card(options: Options, lesson: Lesson, words: Words) -> dict[str, Any]:
    places = [(each.id, k + 1) for each in lessons().values() for k in range(len(each.scenes))]
    card = told(lesson.id, options.scene, words.language) | _bearings(options, places, words)
    return card | {"topic": f"{lesson.number}. {lesson.topic(words)}"}


def _own_card(options: Options, own: OwnScene, words: Words) -> dict[str, Any]:
    places = [(DECK, k + 1) for k in range(own.count)]
    card = {"ask": own.caption, "explain": own.explanation or own.caption, "choices": []}
    return card | _bearings(options, places, words) | {"asks_at": 0}


def _bearings(options: Options, places: list[tuple[str, int]], words: Words) -> dict[str, Any]:
    here = (options.lesson, options.scene)
    menu = [(each.id, f"{each.number}. {each.title(words)}") for each in lessons().values()]
    return {
        "place": here,
        "previous": next((a for a, b in pairwise(places) if b == here), None),
        "next": next((b for a, b in pairwise(places) if a == here), None),
        "count": sum(name == options.lesson for name, _ in places),
        "menu": [*menu, (DECK, (options.own and options.own.title) or words("deck.yours"))],
        "turn": options.turn,
        "phase": options.phase,
    }
