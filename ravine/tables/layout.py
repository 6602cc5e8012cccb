"""Finds the table among the rows: its header, its body, and which columns hold numbers."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from optim_core import limits
from ravine.tables.cells import Cell, count_numbers, fault, is_text, number, tidy
from ravine.tables.delimited import GAP, SPACE
from ravine.tables.grid import Grid, Row

_SAMPLED_ROWS = 200
_PREAMBLE_ROWS = 3  # lines such as "range,1,5" that may stand above a header
_UNIT = re.compile(
    r"[(\[].*[)\]]|[%$€£¥]|°.?|[kcmnµμ]?[gmslLVAWJNK]|k?Hz|sec|min|h|.{1,3}/.{1,3}|.{0,2}[元米克秒吨]"
)
_NO_NAME = re.compile(r"|Unnamed: 0(\.\d+)?|\.\.\.1")


@dataclass(frozen=True)
class Layout:
    header: Row | None
    body: list[Row]
    places: dict[str, int]  # of the numeric columns, by name


def find_layout(grid: Grid) -> Layout:
    rows = [row for row in grid.rows if not _is_decoration(row)]
    if not rows:
        raise fault("empty")
    # Lines such as "gain,2" above the table must not outvote it.
    places = _numeric_places(rows, at_least=2) or _numeric_places(rows)
    if len(places) < 2:
        raise _too_few(rows, len(places))
    top, start = _find_header(rows, places)
    header, body = None if top is None else rows[top], rows[start:]
    if grid.delimiter:
        header = _aligned(header, body, grid.delimiter)
    if grid.delimiter in (",", SPACE, GAP):
        _check_widths(header, body, places, grid.delimiter)
    places = _numeric_places(body)
    while header and places and _is_row_index(header, body, places[0]):
        del places[0]
    if len(places) < 2:
        raise _too_few(body or rows, len(places))
    if not header and len(body) == 2 and len(places) > 2:
        raise fault("by_rows", count=len(places))
    return Layout(header, body, _named(header, places))


def _is_decoration(row: Row) -> bool:
    """A comment that could pass for data, or the rule under a typed header."""
    first = row.cells[0]
    if isinstance(first, str) and first.startswith("# "):
        return count_numbers(row.cells) > 0
    last = row.cells[-1] or row.at(1)
    return isinstance(last, str) and "--" in last and not "".join(map(tidy, row.cells)).strip("-:+")


def _numeric_places(rows: list[Row], at_least: int = 1) -> list[int]:
    """Where at least half of the filled cells are numbers, in rows spread over the table."""
    numbers: Counter[int] = Counter()
    texts: Counter[int] = Counter()
    for row in rows[:20] + rows[20 :: len(rows) // _SAMPLED_ROWS | 1]:
        found = [place for place, cell in enumerate(row.cells) if number(cell)]
        if len(found) >= at_least:
            numbers.update(found)
            texts.update(place for place, cell in enumerate(row.cells) if is_text(cell))
    most = max(numbers.values(), default=0)
    # A lone number, as in a title, makes no column.
    return sorted(p for p, n in numbers.items() if n >= max(texts[p], min(most, 2)))


def _too_few(rows: list[Row], count: int) -> Exception:
    row = rows[len(rows) // 2]
    return fault("two_columns", count=count, line=row.line, value=" | ".join(map(tidy, row.cells)))


def _find_header(rows: list[Row], places: list[int]) -> tuple[int | None, int]:
    """The header's index, if there is one, and that of the body's first row."""
    top, labelled, data = None, 0, []
    for index, row in enumerate(islice(rows, _SAMPLED_ROWS * 5)):
        cells = [row.at(place) for place in places]
        labels, numbers = sum(map(_is_label, cells)), count_numbers(cells)
        if numbers >= 2 and numbers > labels:
            data.append(index)
            if top is not None or len(data) > _PREAMBLE_ROWS:
                break
        elif labels >= 2 and not numbers and (not data or index + len(data) < len(rows) - 2):
            is_units = top == index - 1 and all(_UNIT.fullmatch(tidy(c)) for c in cells if c)
            if labels >= labelled and not is_units:
                top, labelled, data = index, labels, []
    first = data[0] if data else 0 if top is None else top + 1
    if top is None and _is_numbered_header(rows[first : first + 2], places):
        return first, first + 1
    # Rows with gaps just above the first full one are data too.
    while first > (0 if top is None else top + 1):
        cells = [rows[first - 1].at(place) for place in places]
        if top is None and any(map(_is_label, cells)):
            fills = len(rows[first - 1].cells) >= places[-1] and all(map(tidy, cells[1:]))
            return (first - 1 if fills else None), first
        if any(map(_is_label, cells)) and not count_numbers(cells):
            break
        first -= 1
    return top, first


def _is_label(cell: Cell) -> bool:
    return is_text(cell) and any(map(str.isalpha, tidy(cell)))


def _is_numbered_header(rows: list[Row], places: list[int]) -> bool:
    """Years over columns that hold no years, or pandas' ",0,1" over unnamed columns."""
    if len(rows) < 2:
        return False
    first, second = ([tidy(row.at(place)) for place in places] for row in rows)
    if first == ["", *map(str, range(len(first) - 1))] and second[0] == "0":
        return True
    is_year = re.compile(r"(19|20)\d\d年?").fullmatch
    return all(map(is_year, first)) and not any(map(is_year, second))


def _aligned(header: Row | None, body: list[Row], delimiter: str) -> Row | None:
    """The header with its cells over their columns, or None if it is only a title."""
    if not header or not body:
        return header
    cells, width, sample = header.cells, _usual_width(body), body[:_SAMPLED_ROWS]
    if delimiter == SPACE and cells[0] == "#" and len(cells) > width:  # numpy.savetxt
        return Row(header.line, cells[1:])
    if len(cells) == width - 1 and tidy(body[0].cells[-1]):
        # R's write.table and a printed DataFrame have no header cell over the row names.
        names = [tidy(row.cells[0]) for row in sample]
        counted = names in ([str(k + first) for k in range(len(names))] for first in (0, 1))
        indexed = all(map(str.isdecimal, names)) if delimiter == GAP else counted
        if all(map(is_text, names)) or (indexed and delimiter != ","):
            return Row(header.line, ["", *cells])
    if delimiter in (SPACE, GAP) and len(cells) != width:
        thousands = all(re.match(r"\d{3}\b", tidy(row.cells[-1])) for row in sample)
        return header if thousands and len(cells) < width else None
    return header


def _usual_width(body: list[Row]) -> int:
    return Counter(len(row.cells) for row in body).most_common(1)[0][0]


def _check_widths(header: Row | None, body: list[Row], places: list[int], delimiter: str) -> None:
    """Commas and blanks also occur inside numbers, and would shift the cells after them."""
    width = len(header.cells) if header else _usual_width(body)
    for row in body:
        if len(row.cells) == width or count_numbers(row.cells) < 2:
            continue
        if len(row.cells) > width:
            strays = [c for p, c in enumerate(row.cells) if p >= width or p not in places]
            shifted = delimiter != "," or count_numbers(strays) > 0
        else:
            shifted = delimiter != "," or not header
        if shifted:
            code = "split_by_commas" if delimiter == "," else "split_by_blanks"
            value = delimiter.join(map(tidy, row.cells))
            raise fault(code, line=row.line, value=value, count=len(row.cells), usual=width)


def _is_row_index(header: Row, body: list[Row], place: int) -> bool:
    if place > 1 or not _NO_NAME.fullmatch(tidy(header.at(place))):
        return False
    cells = [row.at(place) for row in body[:_SAMPLED_ROWS]]
    return all(tidy(cell).isdecimal() for cell in cells if number(cell))


def _named(header: Row | None, places: list[int]) -> dict[str, int]:
    named: dict[str, int] = {}
    for place in places:
        cell = header.at(place) if header else ""
        text = cell.removeprefix("# ") if isinstance(cell, str) else tidy(cell)
        name = " ".join(text.split())[: limits.LABEL_CHARACTERS - 10] or f"column {place + 1}"
        while name in named:
            name = f"{name[: limits.LABEL_CHARACTERS - 10]} ({place + 1})"
        named[name] = place
    return named
