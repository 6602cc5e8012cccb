"""A lesson and its scenes, as their file gives them. docs/lesson-files.md describes the format."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from ravine.errors import ScenarioError, blame, quoted, unknown_name
from ravine.lessons.facts import Fact
from ravine.scenario import Scenario
from ravine.scenario.base import Model
from ravine.scene import resolve
from ravine.wording import Words

DECK = "deck"  # in a link, stands in the place of a lesson's id

Text = dict[str, dict[str, Any]]  # by language


class Goal(Model):
    needs: list[str]  # claims that must all hold
    solution: dict[str, Any]  # changes that meet it; the tests try them


class LessonScene(Model):
    key: str  # a locale file may give its text under this name
    scenario: dict[str, Any]
    controls: list[str]
    asks_at: int = 0  # the step on screen while the class predicts
    answer: Annotated[int, Field(ge=1)]
    equation: str
    facts: dict[str, Fact]
    claims: list[str]  # what the prose says without a figure; the tests check them
    tuned: Literal["steps", "loss"] | None = None  # each rate is the best of 81; tested too
    goal: Goal | None = None
    text: Text

    def says(self, words: Words, key: str) -> Any:
        return words.of(self.key, self.text, key)

    def staged(self, words: Words) -> Scenario:
        """The scenario, with its runners named in a language."""
        runners = self.scenario["runners"]
        labels = self.says(words, "labels") or [runner.get("label") for runner in runners]
        pairs = zip(runners, labels, strict=True)
        named = [runner | {"label": label or None} for runner, label in pairs]
        return resolve(self.scenario | {"runners": named})


class Lesson(Model):
    id: str
    number: int
    text: Text
    scenes: list[LessonScene]

    def title(self, words: Words) -> str:
        return str(words.of(f"lessons.{self.id}", self.text, "title"))

    def topic(self, words: Words) -> str:
        """A name that does not give the lesson's answers away, as its title may."""
        return str(words.of(f"lessons.{self.id}", self.text, "topic") or self.title(words))

    def scene(self, number: int) -> LessonScene:
        return self.scenes[scene_index(str(number), len(self.scenes))]


def scene_index(number: str, count: int) -> int:
    """Of a scene as a link gives it, counting from 1."""
    numbers = [str(index + 1) for index in range(count)]
    if number not in numbers:
        raise ScenarioError("", "no_such_scene", number=quoted(number), count=count)
    return numbers.index(number)


def read_lesson(path: Path) -> Lesson:
    """The file's name, such as 02_threshold.toml, gives the lesson's number and its id."""
    number, name = path.stem.split("_", 1)
    table = tomllib.loads(path.read_text("utf-8"))
    shared = table.pop("scenario", {})
    for place, scene in enumerate(table["scenes"], 1):
        scene.update(key=f"lessons.{name}.{place}", scenario=shared | scene.get("scenario", {}))
    with blame(path.name):
        return Lesson.model_validate(table | {"id": name, "number": number})


@cache
def lessons() -> dict[str, Lesson]:
    found = map(read_lesson, (Path(__file__).parent / "data").glob("*.toml"))
    return {lesson.id: lesson for lesson in sorted(found, key=lambda lesson: lesson.number)}


def find_lesson(name: str) -> Lesson:
    """By its id or its number."""
    for lesson in lessons().values():
        if name in (lesson.id, str(lesson.number)):
            return lesson
    raise unknown_name("lesson", name, lessons())
