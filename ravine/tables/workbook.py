"""Reads the cells of an xlsx file."""

import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from optim_core import limits
from ravine.errors import ScenarioError
from ravine.tables.cells import Cell, count_numbers, fault
from ravine.tables.grid import Grid, Row, filled_rows

_UNPACKED_BYTES = 4 * limits.FILE_BYTES
_MOST_CELLS = 5_000_000
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})([0-9]{1,18})["'][^<>]*(?<!/)>""")


def read_workbook(content: bytes) -> Grid:
    """The first visible sheet that has two numbers in a row, twice."""
    try:
        _check_size(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        grids = []
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            lines = enumerate(sheet.to_python(skip_empty_area=False), 1)
            rows = filled_rows(Row(line, list(map(_cell, cells))) for line, cells in lines)
            grids.append(Grid(rows, sheet=name if len(names) > 1 else None))
            if sum(count_numbers(row.cells) >= 2 for row in rows[:200]) >= 2:
                return grids[-1]
    except ScenarioError:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise fault("unreadable") from None
    return max(grids, key=lambda grid: len(grid.rows), default=Grid([]))


def _cell(value: object) -> Cell:
    """Dates and truth values are text here, as they are in the same sheet saved as CSV."""
    return value if type(value) is float else float(value) if type(value) is int else str(value)


def _check_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise fault("unreadable")
        if sum(part.file_size for part in archive.infolist()) > _UNPACKED_BYTES:
            raise fault("unpacks_too_large", limit=_UNPACKED_BYTES >> 20)
        cells = 0
        for name in archive.namelist():
            # The reader allocates the whole rectangle up to the farthest cell, however empty.
            if name.endswith(".xml") and (places := _FILLED_CELL.findall(archive.read(name))):
                letters = max({column for column, _ in places}, key=lambda c: (len(c), c))
                width = sum((c % 32) * 26**k for k, c in enumerate(reversed(letters)))
                height = max(int(row) for _, row in places)
                if (cells := cells + width * height) > _MOST_CELLS:
                    raise fault("sheet_too_large", cell=f"{letters.decode()}{height}")
