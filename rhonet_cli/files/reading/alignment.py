"""Lining up the data columns of several tables."""

import numpy as np

from rhonet_cli.errors import DataError
from rhonet_cli.files.reading.header import name_key
from rhonet_cli.files.reading.table import Table
from rhonet_cli.files.reading.text import counted
from rhonet_cli.runtime import Array


class DataColumns:
    """The first table's data columns, which the others must have too."""

    def __init__(self) -> None:
        self.names: list[str] = []  # "" for a column that has none
        self._first_table = ""
        self._required = 0  # the others may be the empty ones that a spreadsheet pads rows with

    def match(self, table: Table, columns: list[int]) -> list[int]:
        """The table's `columns` in the first table's order. -1 reads as an empty column."""
        names = [table.names[column] if table.names else "" for column in columns]
        required = sum(column < table.layout.used for column in columns)
        if not required:
            raise DataError(f"{table.text.name} has no column left as data. Check the options.")
        if not self._first_table:
            self._first_table, self.names, self._required = table.text.name, names, required
            return columns
        if required != self._required:
            raise DataError(
                f"{table.text.name} has {counted(required, 'data column')}, and "
                f"{self._first_table} has {self._required:,}. Give tables with the same columns."
            )
        ours, theirs = (
            [name_key(name) for name in each[:required]] for each in (self.names, names)
        )
        if any(ours) and any(theirs) and ours != theirs:
            if sorted(ours) != sorted(theirs) or len(set(ours)) < required:
                raise DataError(
                    f"{table.text.name} and {self._first_table} name their columns differently. "
                    "Give tables with the same columns."
                )
            by_name = dict(zip(theirs, columns, strict=False))
            columns = [by_name[name] for name in ours] + columns[required:]
        return (columns + [-1] * len(self.names))[: len(self.names)]

    def worth_keeping(self, holds_anything: Array) -> Array:
        """A column with no name and nothing in it is a spreadsheet's margin."""
        kept: Array = holds_anything | np.array([bool(name) for name in self.names])
        return kept
