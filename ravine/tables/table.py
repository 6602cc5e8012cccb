"""A table that has been read, and picking two of its columns."""

import math
import re
from collections import Counter
from itertools import repeat
from typing import Literal

from optim_core import limits
from ravine.errors import ScenarioError, unknown_name
from ravine.tables.cells import Number, fault, is_missing, is_text, number, tidy
from ravine.tables.column import read_column, table_style
from ravine.tables.delimited import decoded, read_text
from ravine.tables.grid import Grid, Row
from ravine.tables.layout import find_layout
from ravine.tables.picked import Omission, Picked

_TOTAL = re.compile(
    r"((grand |sub-?)?totals?( .*)?|sum|summe|gesamt|[合总小共] *计|总和)\W*", re.IGNORECASE
)
_STATISTIC = re.compile(
    r"(mean|average|avg|median|std|sd|stdev|min|max|count|平均[值数分]?|均值|中位数|标准差|最[大小]值)\W*",
    re.IGNORECASE,
)
_FEWEST_SUMMED = 4  # below this, a last row may equal the sum by chance


def read_table(content: bytes | str, decimal: Literal[".", ","] | None = None) -> "Table":
    """Reads a CSV, TSV or xlsx file, or pasted text. `decimal` settles cells such as 1,234."""
    if decimal not in (None, ".", ","):
        raise unknown_name("decimal", decimal, (".", ","))
    if len(content) > limits.FILE_BYTES:
        raise ScenarioError("data", "file_too_large", limit=limits.FILE_BYTES >> 20)
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        from ravine.tables.workbook import read_workbook

        return Table(read_workbook(content), decimal)
    return Table(read_text(content if isinstance(content, str) else decoded(content)), decimal)


class Table:
    def __init__(self, grid: Grid, decimal: str | None = None) -> None:
        self._grid, self._layout = grid, find_layout(grid)
        self.columns = list(self._layout.places)
        places = list(self._layout.places.values())
        self._totals = _labelled_totals(self._layout.body)
        self._rows = [row for row in self._layout.body if row.line not in self._totals]
        self._style = table_style(self._rows, places, grid.delimiter, decimal)

    def pick(self, input: str | None = None, target: str | None = None) -> Picked:
        """The points of two columns. One that is not named is the first that is still free."""
        for name in (input, target):
            if name is not None and name not in self.columns:
                raise unknown_name("data", name, self.columns)
        free = (name for name in self.columns if name not in (input, target))
        names = (input or next(free), target or next(free))
        places = [self._layout.places[name] for name in names]
        xs, ys = (read_column(self._rows, p, self._style) for p in places)

        omissions = [Omission("total", line, label) for line, label in self._totals.items()]
        points: list[tuple[float, float]] = []
        last = 0
        second_header = None
        for row, x, y in zip(self._rows, xs.values, ys.values, strict=True):
            if math.isnan(x) or math.isnan(y):
                cells = [row.at(p) for p, v in zip(places, (x, y), strict=True) if math.isnan(v)]
                texts = [tidy(cell) for cell in cells if not is_missing(cell)]
                omissions.append(Omission("text" if texts else "missing", row.line, *texts[:1]))
                if len(texts) == 2 and points and self._starts_another_table(row, last):
                    second_header = second_header or row
            elif second_header:
                value = " | ".join(map(tidy, second_header.cells))
                raise fault("second_table", line=second_header.line, value=value)
            else:
                points.append((x, y))
                last = row.line
        if _ends_with_sums(points):
            points.pop()
            omissions.append(Omission("sum", last))
        if not points:
            raise fault("no_points", input=names[0], target=names[1])
        if len(points) > limits.DATA_ROWS:
            raise fault("too_many_rows", limit=limits.DATA_ROWS)
        omissions.sort(key=lambda omission: omission.line)
        return Picked(points, names, omissions, self._grid.sheet, xs.assumed or ys.assumed)

    def _starts_another_table(self, row: Row, last_data_line: int) -> bool:
        header = self._layout.header
        return row.line > last_data_line + 1 and not (header and header.cells == row.cells)


def _labelled_totals(body: list[Row]) -> dict[int, str]:
    """The labels of rows that sum up others, by line."""
    labels = {
        row.line: label
        for row in body
        if isinstance(cell := row.cells[0] or row.at(1), str)
        and (label := cell.strip())[:1].isalpha()
    }
    totals = {line: label for line, label in labels.items() if _TOTAL.fullmatch(label)}
    # "Max" may be a name and "average" a grade, so these count only at the foot, and once.
    uses = Counter(labels.values())
    for row in reversed(body):
        label = labels.get(row.line, "")
        if _STATISTIC.fullmatch(label) and uses[label] == 1 and not _is_person(row, label, body):
            totals[row.line] = label
        elif row.line not in totals and not all(is_text(c) or is_missing(c) for c in row.cells):
            break
    return totals


def _is_person(row: Row, label: str, body: list[Row]) -> bool:
    """A row of maxima or minima repeats values of the rows above it. Max and Min have their own."""
    if label.lower() not in ("max", "min"):
        return False
    others = [other for other in body if other.line < row.line]
    for place, cell in enumerate(row.cells):
        if own := number(cell):
            above = filter(None, (number(other.at(place)) for other in others))
            if not any(map(_reads_alike, above, repeat(own))):
                return True
    return False


def _reads_alike(a: Number, b: Number) -> bool:
    """Under either decimal mark, and allowing for a rounded statistic."""
    readings = ((a.with_point, b.with_point), (a.with_comma, b.with_comma))
    return any(
        x is not None and y is not None and math.isclose(x, y, rel_tol=0.005) for x, y in readings
    )


def _ends_with_sums(points: list[tuple[float, float]]) -> bool:
    return len(points) > _FEWEST_SUMMED and all(
        points[-1][k] and math.isclose(points[-1][k], math.fsum(p[k] for p in points[:-1]))
        for k in (0, 1)
    )
