"""A teacher's own scenes with captions, and the file that holds them."""

import json
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from optim_core import limits, work
from optim_core.lazy import cached_property
from ravine.errors import ScenarioError, blame
from ravine.scenario import Scenario, read_json
from ravine.scenario.base import Label, Model, check_version
from ravine.scene import resolve

VERSION = 1

Caption = Annotated[str, Field(max_length=limits.CAPTION_CHARACTERS)]
Explanation = Annotated[str, Field(max_length=limits.EXPLANATION_CHARACTERS)]


class DeckScene(Model):
    caption: Caption = ""
    explanation: Explanation = ""
    controls: Annotated[tuple[Label, ...], Field(max_length=40, fail_fast=True)] = ("lr", "start")
    scenario: Scenario


class Deck(Model):
    version: Literal[1] = 1
    title: Label = ""
    scenes: Annotated[list[DeckScene], Field(max_length=limits.DECK_SCENES, fail_fast=True)]

    @cached_property
    def content(self) -> bytes:
        """Of its file. Raises ScenarioError if `read_deck` would refuse that as too large."""
        content = json.dumps(self.to_dict(), ensure_ascii=False).encode()
        if len(content) > limits.FILE_BYTES:
            raise ScenarioError("", "deck_too_large", limit=limits.FILE_BYTES >> 20)
        return content

    @model_validator(mode="before")
    @classmethod
    def _check_kind(cls, value: Any) -> Any:
        check_version(value, VERSION)
        if isinstance(value, dict) and "surface" in value:  # or its fields would be blamed
            raise ScenarioError("", "scenario_not_deck")
        return value


def read_deck(content: bytes) -> Deck:
    """With every scenario resolved, so that none fails in front of the class."""
    with blame(""):
        deck = Deck.model_validate(read_json(content))
    scenes = []
    for index, scene in enumerate(work.steps(deck.scenes)):
        try:
            scenes.append(scene.but(scenario=resolve(scene.scenario)))
        except ScenarioError as error:
            error.field = f"scenes[{index}].scenario.{error.field}".rstrip(".")
            raise
    return deck.but(scenes=scenes)
