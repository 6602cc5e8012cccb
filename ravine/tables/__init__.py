"""The user's own data: from a file or a paste to two columns of numbers."""

from ravine.tables.picked import Picked, with_points
from ravine.tables.table import Table, read_table

__all__ = ["Picked", "Table", "read_table", "with_points"]
