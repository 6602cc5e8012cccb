"""Reads a column's numbers under one decimal mark and one unit."""

import math
from typing import NamedTuple

from optim_core import limits
from ravine.tables.cells import Number, fault, number, tidy
from ravine.tables.grid import Row

_SAMPLED_ROWS = 200


class Style(NamedTuple):
    """What the whole table says about a cell such as 1,234."""

    delimiter: str
    mark: str | None  # the decimal mark, if it was given or the numbers prove it
    all_doubtful: bool  # no number is without its three last digits set off


class Column(NamedTuple):
    values: list[float]  # NaN where a row has no number
    assumed: tuple[str, float] | None  # a cell that could mean two things, and its reading


def table_style(rows: list[Row], places: list[int], delimiter: str, given: str | None) -> Style:
    cells = (row.at(place) for row in rows[:_SAMPLED_ROWS] for place in places)
    reads = [read for read in map(number, cells) if read]
    marks = set(map(_proven_mark, reads)) - {None}
    mark = given or (marks.pop() if len(marks) == 1 else None)
    return Style(delimiter, mark, all(read.with_point != read.with_comma for read in reads))


def _proven_mark(read: Number) -> str | None:
    return "," if read.with_point is None else "." if read.with_comma is None else None


def read_column(rows: list[Row], place: int, style: Style) -> Column:
    reads = [number(row.at(place)) for row in rows]
    units: dict[str, Row] = {}
    marks: dict[str, Row] = {}
    doubtful: list[Row] = []
    has_whole = False
    for row, read in zip(rows, reads, strict=True):
        if read:
            if read.with_point != 0:  # zero is zero in any unit
                units.setdefault(read.unit, row)
            if proven := _proven_mark(read):
                marks.setdefault(proven, row)
            elif read.with_point != read.with_comma:
                doubtful.append(row)
            elif read.with_point:
                has_whole = True
    for code, kinds in (("mixed_units", units), ("mixed_marks", marks)):
        if len(kinds) > 1:
            one, other, *_ = kinds.values()
            seen = {"first_line": one.line, "first": one.at(place)}
            raise fault(code, line=other.line, value=other.at(place), **seen)

    mark, assumed = next(iter(marks), style.mark), None
    if doubtful and not marks:
        mark = mark or _likely_mark(doubtful, place, style, has_whole)
        text = tidy(doubtful[0].at(place))
        if mark == "," or "." not in text or (style.delimiter == ";" and not style.mark):
            assumed = text, _value(number(text), mark)
    values = [_value(read, mark) for read in reads]
    for row, value in zip(rows, values, strict=True):
        if abs(value) > limits.COORDINATE:
            raise fault("too_big", line=row.line, value=row.at(place), limit=limits.COORDINATE)
    return Column(values, assumed)


def _value(read: Number | None, mark: str | None) -> float:
    value = read and (read.with_comma if mark == "," else read.with_point)
    return math.nan if value is None else value


def _likely_mark(doubtful: list[Row], place: int, style: Style, has_whole: bool) -> str:
    """The decimal mark of a column that does not prove one, or a refusal to guess."""
    texts = [tidy(row.at(place)) for row in doubtful]
    written = "," if "," in texts[0] else "."
    if style.delimiter == ",":  # programs that use it write decimal points
        return "."
    # A format that pads 1.2 to 1.200 would also have padded 950.
    looks_grouped = has_whole and any(text.endswith("0") for text in texts)
    if style.delimiter == ";":
        if style.all_doubtful:
            return written
    elif looks_grouped == (written == ","):
        return "."
    small, large = sorted((_value(number(texts[0]), mark) for mark in ".,"), key=abs)
    raise fault("ambiguous", line=doubtful[0].line, value=texts[0], small=small, large=large)
