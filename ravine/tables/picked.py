"""Two columns as points, an account of the rows left out, and a scenario that fits them."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ravine.errors import ScenarioError, quoted
from ravine.scenario import Data, Scenario, parse
from ravine.wording import Words

_LISTED_LINES = 5


class Omission(NamedTuple):
    reason: Literal["missing", "text", "total", "sum"]
    line: int
    value: str = ""


@dataclass(frozen=True)
class Picked:
    points: list[tuple[float, float]]
    columns: tuple[str, str]
    omissions: list[Omission] = field(default_factory=list)
    sheet: str | None = None
    assumed: tuple[str, float] | None = None  # a cell that could mean two things, and its reading

    @property
    def left_out(self) -> int:
        return len(self.omissions)

    def summary(self, words: Words) -> str:
        """What was read, and what was left out and why. It quotes the file: show it as text."""
        input, target = self.columns
        parts = [words("table.read", count=len(self.points), input=input, target=target)]
        if self.sheet:
            parts.append(words("table.sheet", name=quoted(self.sheet)))
        if self.assumed:
            parts.append(words("table.assumed", value=self.assumed[0], number=self.assumed[1]))
        if self.omissions:
            parts.append(words("table.left_out", count=self.left_out))
        for reason in dict.fromkeys(omission.reason for omission in self.omissions):
            rows = [omission for omission in self.omissions if omission.reason == reason]
            lines = [str(row.line) for row in rows[:_LISTED_LINES]]
            listed = words("table.comma").join(lines + ["…"] * (len(rows) > _LISTED_LINES))
            where = words("table.lines" if rows[1:] else "table.line", lines=listed)
            parts.append(words(f"table.why.{reason}", where=where, value=quoted(rows[0].value)))
        return " ".join(parts)


def with_points(scenario: Scenario | dict, picked: Picked) -> Scenario:
    """The scenario, fitting these points in place of its own. All else that it gives is kept."""
    scenario = parse(scenario)
    spec = scenario.surface
    if not spec.fit:
        raise ScenarioError("data", "table.needs_model")
    data = (spec.data or Data()).but(
        points=picked.points, columns=picked.columns, samples=None, noise=None
    )
    return scenario.but(surface=spec.but(data=data))
