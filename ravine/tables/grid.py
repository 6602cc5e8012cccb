"""Rows of cells, whatever they were read from."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from optim_core import limits
from ravine.tables.cells import Cell, fault

MOST_ROWS = limits.DATA_ROWS + 1000  # with room for titles, totals and notes
MOST_COLUMNS = 1000


class Row(NamedTuple):
    line: int  # as an editor or a spreadsheet numbers it
    cells: list[Cell]

    def at(self, place: int) -> Cell:
        return self.cells[place] if place < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    rows: list[Row]  # without the empty ones
    delimiter: str = ""  # none in a workbook
    sheet: str | None = None  # named if the workbook has several


def filled_rows(rows: Iterable[Row]) -> list[Row]:
    filled = (row for row in rows if any(not isinstance(c, str) or c.strip() for c in row.cells))
    kept = list(islice(filled, MOST_ROWS + 1))
    if len(kept) > MOST_ROWS:
        raise fault("too_many_rows", limit=limits.DATA_ROWS)
    if any(len(row.cells) > MOST_COLUMNS for row in kept):
        raise fault("too_many_columns", limit=MOST_COLUMNS)
    return kept
