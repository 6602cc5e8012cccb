"""The scenario file: every value spelt out, with the user's data."""

import json
from collections.abc import Iterator
from typing import BinaryIO

from ravine.export import Job
from ravine.scenario import Scenario


def scenario_file(scenario: Scenario) -> bytes:
    data = scenario.surface.data
    indent = None if data and data.points else 2  # four lines a point would bury the rest
    return json.dumps(scenario.to_dict(), indent=indent, ensure_ascii=False).encode() + b"\n"


def write_json(job: Job, out: BinaryIO) -> None:
    out.write(scenario_file(job.result.scenario))


def notes(_job: Job) -> Iterator[str]:
    yield from ()
