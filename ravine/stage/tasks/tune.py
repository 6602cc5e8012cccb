"""The fair race: streams each runner's result, then the changes that apply them."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from ravine.fair_race import FairRace, Tuned, TuningOptions
from ravine.figures.ticks import ticks
from ravine.scene import Scene
from ravine.stage.edits import Change, edited, for_browser, runner_path
from ravine.stage.frame import Request
from ravine.wording import Words


class Options(TuningOptions):
    # Takes an earlier tuning back, so that the same choices always give the same result.
    undo: Annotated[list[Change], Field(max_length=200)] = Field(default_factory=list)


def run(request: Request, options: Options) -> Iterator[dict[str, Any]]:
    scene = Scene(edited(for_browser(request.scenario), options.undo))
    race, words = FairRace(scene, options, shared=True), request.words
    rates, begin = race.rates, race.rates.extent[0]
    marks = [((place - begin) / rates.length, label) for place, label in ticks(rates, 5)]
    yield {"terms": race.terms(words), "ticks": marks}
    for tuned in race.run():
        yield {"row": _row(race, tuned, words)}
    yield {
        "changes": [
            (f"{runner_path(tuned.runner)}.params.{name}", value)
            for tuned in race.runners
            for name, value in tuned.values.items()
        ]
    }


def _row(race: FairRace, tuned: Tuned, words: Words) -> dict[str, Any]:
    row: dict[str, Any] = {"chosen": tuned.chosen(), "remark": tuned.remark(words)}
    if tuned.working_range:
        rate = tuned.values[tuned.runner.method.rate_name]
        row["shares"] = race.rates.share([*tuned.working_range, rate]).tolist()
        row["width"], row["range"] = race.width(tuned, words), race.span(tuned, words)
    return row
