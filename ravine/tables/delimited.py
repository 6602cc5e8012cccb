"""Splits text into cells, by the delimiter that makes it a table of numbers."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from optim_core import limits
from ravine.errors import ScenarioError
from ravine.tables.cells import Cell, count_numbers, fault, is_text
from ravine.tables.grid import Grid, Row, filled_rows

SPACE, GAP = " ", "  "  # any run of blanks; a run of two or more, as between aligned columns
_NEVER_IN_NUMBERS = ("\t", ";", "|")
_CELLS_BETWEEN = {
    SPACE: re.compile(r'"([^"]*)"|([^ \t]+(?: [(\[][^\d)\]]*[)\]])?)'),  # "mass (kg)" is one cell
    GAP: re.compile(r'"([^"]*)"|([^ \t]+(?: [^ \t]+)*)'),
}
_SAME_AS = {"，": ",", "；": ";", "\u3000": " ", "\r\n": "\n", "\r": "\n"}
_BRACKETED = re.compile(r"^ *[(\[]{1,2}([-+.,\deE ]+)[)\]]{1,2},? *$", re.MULTILINE)  # "(1, 2),"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_ENCODINGS = ["utf-8", "gb18030", "windows-1252"]
_STRAY_NULS = 3  # more are the mark of a binary file
_MOST_LINES = 2**20 + 1  # Excel may save a sheet's empty rows too
_SAMPLED_LINES = 200
_SAMPLED_CHARACTERS = 2000


def decoded(content: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    # A byte-order mark, or else the first that fits. Statistical guesses misread short tables.
    return UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup or ""


def read_text(text: str) -> Grid:
    if text.count("\0") > _STRAY_NULS or text.startswith("%PDF"):
        raise fault("unreadable")
    text = text.lstrip("\ufeff").rstrip("\x1a")
    for typed, plain in _SAME_AS.items():
        text = text.replace(typed, plain)
    if text.count("\n") > _MOST_LINES:
        raise fault("too_many_rows", limit=limits.DATA_ROWS)
    if text.lstrip().startswith(("(", "[")):
        text = _BRACKETED.sub(r"\1", text)
    lines = text.split("\n")
    if declared := _DECLARATION.fullmatch(lines[0]):
        lines[0] = ""
    delimiter = declared[1] if declared else _delimiter(lines)
    return Grid(filled_rows(_split(lines, delimiter)), delimiter)


def _split(lines: list[str], delimiter: str, strict: bool = True) -> Iterator[Row]:
    if pattern := _CELLS_BETWEEN.get(delimiter):
        for line, text in enumerate(lines, 1):
            if text:
                yield Row(line, [inside or bare for inside, bare in pattern.findall(text)])
        return
    ended = (text + "\n" for text in lines)
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if cells:
                yield Row(line, list(cells))
            line = reader.line_num + 1
    except csv.Error:
        raise fault("quotes", line=line, value=lines[line - 1]) from None


def _is_split(cells: list[Cell]) -> bool:
    """Into several cells, and not merely inside a note at the end of a comma-separated row."""
    first = str(cells[0])
    inside_note = is_text(first) and count_numbers(list(first.split(","))) >= 2
    return sum(cell != "" for cell in cells) > 1 and not inside_note


def _delimiter(lines: list[str]) -> str:
    filled = (line[:_SAMPLED_CHARACTERS] for line in lines if line.strip())
    sample = list(islice(filled, _SAMPLED_LINES))
    splits: dict[str, list[list[Cell]]] = {}
    for delimiter in (*_NEVER_IN_NUMBERS, ",", GAP, SPACE):
        with suppress(ScenarioError):
            splits[delimiter] = [row.cells for row in _split(sample, delimiter, strict=False)]
    numbers = {d: [count_numbers(cells) for cells in rows] for d, rows in splits.items()}
    best = max(sum(count >= 2 for count in counts) for counts in numbers.values())
    for delimiter in _NEVER_IN_NUMBERS:
        # Even with one column of numbers: "a;1,5" must not be split at its comma instead.
        rows = zip(splits.get(delimiter, ()), numbers.get(delimiter, ()), strict=True)
        split = sum(count > 0 and _is_split(cells) for cells, count in rows)
        if 2 * split > best:
            return delimiter

    def merit(delimiter: str) -> tuple[bool, bool, bool, bool]:
        rows, counts = splits[delimiter], numbers[delimiter]
        paired = [index for index, count in enumerate(counts) if count >= 2]
        if not paired:
            return False, False, False, delimiter == ","
        width, alike = Counter(len(rows[index]) for index in paired).most_common(1)[0]
        has_header = paired[0] > 0 and len(rows[paired[0] - 1]) == width
        only_numbers = 2 * sum(counts[index] == len(rows[index]) for index in paired) > len(paired)
        # "1,5 200,5" is two numbers, though its commas also leave three: 1, 5 200 and 5.
        return 2 * alike > best, has_header, only_numbers, only_numbers == (delimiter != ",")

    return max((d for d in (",", GAP, SPACE) if d in splits), key=merit)
