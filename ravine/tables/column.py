"""Reads a column's numbers under one decimal mark and one unit."""

import math
import re
from typing import NamedTuple

from optim_core import limits
from ravine.tables.cells import PLAIN, Number, fault, number, tidy
from ravine.tables.grid import Row

_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
_SAMPLED_ROWS = 200


class Column(NamedTuple):
    values: list[float]  # NaN where a row has no number
    assumed: tuple[str, float] | None = None  # a cell that could mean two things, and its reading


def shown_mark(rows: list[Row], places: list[int]) -> str | None:
    """The decimal mark that the table's first rows prove, if they agree."""
    found = (number(row.at(place)) for row in rows[:_SAMPLED_ROWS] for place in places)
    marks = {_proven_mark(read) for read in found if read} - {None}
    return marks.pop() if len(marks) == 1 else None


def _proven_mark(read: Number) -> str | None:
    return "," if read.with_point is None else "." if read.with_comma is None else None


def read_column(rows: list[Row], place: int, table_mark: str | None, delimiter: str) -> Column:
    """`table_mark` settles cells such as 1,234 where the column itself does not."""
    column = _plain(rows, place) or _spelt(rows, place, table_mark, delimiter)
    for row, value in zip(rows, column.values, strict=True):
        if abs(value) > limits.COORDINATE:
            raise fault("too_big", line=row.line, value=row.at(place), limit=limits.COORDINATE)
    return column


def _plain(rows: list[Row], place: int) -> Column | None:
    """The quick way, for numbers as programs write them."""
    cells = [row.at(place) for row in rows]
    texts = [cell for cell in cells if isinstance(cell, str)]
    if not all(map(PLAIN.fullmatch, texts)):
        return None
    dotted = [text for text in texts if "." in text]
    if dotted and all(map(_MAYBE_THOUSANDS.fullmatch, dotted)):
        return None
    return Column(list(map(float, cells)))


def _spelt(rows: list[Row], place: int, table_mark: str | None, delimiter: str) -> Column:
    reads = [number(row.at(place)) for row in rows]
    units: dict[str, Row] = {}
    marks: dict[str, Row] = {}
    doubtful: tuple[Row, Number] | None = None
    for row, read in zip(rows, reads, strict=True):
        if read:
            if read.with_point != 0:  # zero is zero in any unit
                units.setdefault(read.unit, row)
            if proven := _proven_mark(read):
                marks.setdefault(proven, row)
            elif read.with_point != read.with_comma:
                doubtful = doubtful or (row, read)
    for code, kinds in (("mixed_units", units), ("mixed_marks", marks)):
        if len(kinds) > 1:
            one, other, *_ = kinds.values()
            seen = {"first_line": one.line, "first": one.at(place)}
            raise fault(code, line=other.line, value=other.at(place), **seen)

    mark, assumed = next(iter(marks), table_mark), None
    if doubtful and not mark:
        row, read = doubtful
        text = tidy(row.at(place))
        assert read.with_point is not None
        assert read.with_comma is not None
        # Programs that separate cells by commas write decimal points, and semicolons hint otherwise.
        if delimiter == ";" or ("," in text and delimiter != ","):
            small, large = sorted((read.with_point, read.with_comma), key=abs)
            raise fault("ambiguous", line=row.line, value=text, small=small, large=large)
        assumed = (text, read.with_point) if "," in text else None
    values = [read and (read.with_comma if mark == "," else read.with_point) for read in reads]
    return Column([math.nan if value is None else value for value in values], assumed)
