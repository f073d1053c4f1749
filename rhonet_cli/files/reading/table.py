"""A list or table: its columns' names, and its data rows block by block."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from rhonet_cli.errors import DataError
from rhonet_cli.files.reading import layout
from rhonet_cli.files.reading.evidence import SEQUENCE, row_texts
from rhonet_cli.files.reading.header import StartFinder, column_number, name_key
from rhonet_cli.files.reading.text import Text, counted, decoded, shown
from rhonet_cli.runtime import Array
from rhonet_core import SPACED_SIGN, Cells, Strings

# Cluster 3.0 keeps weights and orders beside the data.
WEIGHT_COLUMNS = ("gweight", "gorder")
WEIGHT_ROWS = (b"EWEIGHT", b"EORDER")


@dataclass
class Rows:
    """The data rows of one block."""

    table: "Table"
    cells: Cells
    rows: Array

    def __len__(self) -> int:
        return len(self.rows)

    def texts(self, *columns: int) -> Strings:
        return self.cells.texts(self.rows, columns)

    def numbers(self, columns: Sequence[int] | Array, whole: bool = False) -> tuple[Array, Array]:
        return self.cells.numbers(self.rows, columns, whole)

    def error(self, row: int, column: int, complaint: str) -> DataError:
        """An error that names the cell's place and text, and then makes the `complaint`."""
        table, line = self.table, self.cells.lines[self.rows[row]]
        where = f", column {table.column_name(column)}" if table.layout.used > 1 else ""
        cell = shown(self.cells.texts(self.rows[row : row + 1], [column])[0])
        return DataError(f"{table.text.name}, line {line}{where}: {cell} {complaint}")


class Table:
    """Opening one finds its layout; `find_start` must follow before the rows are read."""

    def __init__(
        self,
        text: Text,
        needs_columns: bool = False,
        is_list: bool = False,
        lost_header: bytes = b"",
    ) -> None:
        self.text = text
        self.names: list[str] = []  # none without a header
        self._head, first_line = lost_header + text.head, 0 if lost_header else 1
        if declared := layout.DELIMITER_LINE.match(text.head):
            self._head, first_line = text.head[declared.end() :], 2
            delimiter = declared[1][0]
        else:
            delimiter = layout.choose_delimiter(text.head, needs_columns)
        self._split_head(delimiter, first_line)
        if is_list and self.layout.used > 1:
            self._split_head(layout.NO_DELIMITER, first_line)
        self._first_row = 0
        self._header: list[bytes] = []
        self._has_comments = True
        self._told: set[str] = set()

    def _split_head(self, delimiter: int, first_line: int) -> None:
        while True:
            self._cells = Cells(self._head, delimiter, first_line, final=not self.text.has_more())
            if 2 * self._cells.consumed >= len(self._head):
                break
            self._head += next(self.text.rest)  # an open quote hides the rows that are to be judged
        self.layout = layout.measure(self._cells, delimiter)

    def find_start(
        self,
        header: bool | None,
        columns: Sequence[str],
        sequence_column: str | None = None,
        has_comments: bool = True,
    ) -> None:
        """`columns` are the names or numbers that will be asked for."""
        number = column_number(sequence_column or "")
        cells = self._cells
        start = StartFinder(self.text, cells, self.layout, header, columns, number).find()
        self._first_row, self._has_comments = start.row, has_comments
        if start.header is not None:
            self._header = row_texts(cells, start.header, cells.filled[start.header])
            self.names = [""] * start.shift + [decoded(name) for name in self._header]
            if cells.widths[start.header] + start.shift < self.layout.used:
                self.layout.width = self.layout.used = int(cells.widths[start.header])
            self.layout.used = max(self.layout.used, len(self.names))
            self.layout.width = max(self.layout.width, len(self.names))
            self.names += [""] * (self.layout.width - len(self.names))

    @cached_property
    def sample(self) -> Rows:
        """The first block's data rows."""
        return self._data_rows(self._cells, self._first_row)

    def is_empty(self) -> bool:
        return not len(self.sample) and not self.text.has_more()

    def column_name(self, column: int) -> str:
        name = self.names[column] if self.names else ""
        return repr(name) if name else str(column + 1)

    def listed_columns(self) -> str:
        if not self.names:
            return f"It has no header, and {counted(self.layout.used, 'column')}, numbered from 1."
        names = [name[:40] for name in self.names if name]
        more = f" and {len(names) - 60:,} more" if len(names) > 60 else ""
        return f"Its columns are: {', '.join(names[:60])}{more}."

    def columns_named(self, name: str) -> list[int]:
        exact = [column for column, other in enumerate(self.names) if other == name]
        key = name_key(name)
        return exact or [
            column for column, other in enumerate(self.names) if name_key(other) == key
        ]

    def find_column(self, flag: str, value: str) -> int:
        number = column_number(value)
        if number is not None and 0 <= number < self.layout.width:
            return number
        found = self.columns_named(value)
        if not found:
            raise DataError(
                f"{self.text.name} has no column {value!r} ({flag}). {self.listed_columns()}"
            )
        if len(found) > 1:
            raise DataError(
                f"{self.text.name} has several columns named {value!r}. "
                f"Give {flag} a number: {' or '.join(str(column + 1) for column in found[:9])}."
            )
        return found[0]

    def weight_columns(self) -> list[int]:
        return [column for name in WEIGHT_COLUMNS for column in self.columns_named(name)]

    def _tell_once(self, line: int, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self.text.warn(f"{self.text.name}, line {line}: {message}")

    def _repeated_headers(self, cells: Cells, rows: Array) -> Array:
        """Files joined by `cat` repeat their header."""
        if not self._header or all(SEQUENCE.fullmatch(name) for name in self._header):
            return rows[:0]  # such a row can be data
        for column, name in enumerate(self._header):
            if len(rows):
                rows = rows[cells.holds(rows, column, name)]
        if len(rows):
            self._tell_once(cells.lines[rows[0]], "skipped the header where it is repeated")
        return rows

    def _data_rows(self, cells: Cells, first: int = 0) -> Rows:
        kept = ~self.layout.comments(cells)
        kept[:first] = False
        if cells.swallowing_line:
            self._tell_once(
                cells.swallowing_line,
                "a quoted cell runs over several lines. If they are rows, remove the stray quote",
            )
        if self._has_comments and len(signed := np.flatnonzero(kept & (cells.signs > 0))):
            self._settle_signed_rows(cells, signed, kept)
        kept[self._repeated_headers(cells, np.flatnonzero(kept))] = False
        if first and self.layout.used > 1:
            top = np.flatnonzero(kept)[: len(WEIGHT_ROWS) + 1]
            for name in WEIGHT_ROWS:
                kept[top[cells.holds(top, 0, name)]] = False
        if len(ragged := np.flatnonzero(kept & self.layout.ragged(cells))):
            raise self.text.error(
                cells.lines[ragged[0]],
                f"this row has {counted(cells.widths[ragged[0]], 'cell')}, and the table has "
                f"{counted(self.layout.used, 'column')}. Mend the row, or quote a cell that holds "
                "the delimiter.",
            )
        return Rows(self, cells, np.flatnonzero(kept))

    def _settle_signed_rows(self, cells: Cells, signed: Array, kept: Array) -> None:
        """Rows as wide as the table that start like comments: "# a,b" is one, "#1,b" is not."""
        spaced = cells.signs[signed] == SPACED_SIGN
        kept[signed[spaced]] = False
        if spaced.any():
            self._tell_once(
                cells.lines[signed[spaced][0]], "skipped comments that are as wide as the table"
            )
        if len(bare := signed[~spaced & ~cells.holds(signed, 0, b"")]):
            self._tell_once(
                cells.lines[bare[0]], "read rows like this as data. A comment starts with '# '"
            )

    def blocks(self) -> Iterator[Rows]:
        yield self.sample
        cells, block = self._cells, self._head
        for following in chain(self.text.rest, [b""]):
            if block := block[cells.consumed :] + following:
                cells = Cells(block, self.layout.delimiter, cells.next_line, final=not following)
                yield self._data_rows(cells)
