"""Where a list's or table's data starts: past comments, titles and the header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rhonet_cli.files.reading.evidence import SEQUENCE, list_heading, row_texts, table_header
from rhonet_cli.files.reading.layout import Layout
from rhonet_cli.files.reading.text import Text, decoded, shown
from rhonet_cli.runtime import Array
from rhonet_core import SPACED_SIGN, Cells, number_texts

MOST_TITLES = 12
JUDGED_ROWS = 2000
NUMERAL = re.compile(rb"[-+]?[\d.,]*\d(e[-+]?\d+)?", re.IGNORECASE)
MOSTLY_CAPITALS = re.compile(rb"(?=.*[A-Z]{3})[A-Za-z*]+")  # a peptide with modified residues


@dataclass
class Start:
    row: int  # the first of the data
    header: int | None = None
    shift: int = 0  # 1 where the header has no cell above the row names


def name_key(name: str) -> str:
    """Names match in any case, with or without a header's leading #."""
    return name.lstrip("# ").casefold().strip()


def column_number(value: str) -> int | None:
    """The column that an option gives by number, from 0."""
    return int(value) - 1 if value.isdecimal() and len(value) < 10 else None


class StartFinder:
    """`header` is the user's word on whether there is one; `columns` are the options' values."""

    def __init__(
        self,
        text: Text,
        cells: Cells,
        layout: Layout,
        header: bool | None,
        columns: Sequence[str],
        sequence_column: int | None,
    ) -> None:
        self.text, self.cells, self.layout, self.header = text, cells, layout, header
        self.names = {name_key(column) for column in columns if column_number(column) is None}
        self.sequence_column = sequence_column
        rows = np.flatnonzero(~layout.comments(cells))
        # Of many comments as wide as the table, only the last few can be its header.
        comments = np.logical_and.accumulate(cells.signs[rows] == SPACED_SIGN).sum()
        self.rows: Array = rows[max(0, comments - MOST_TITLES // 2) :]

    def find(self) -> Start:
        if not len(self.rows):
            return Start(len(self.cells))
        start = self._named_header()
        if start is None:
            is_list = self.layout.used == 1
            start = self._list_start() if is_list else self._table_start()
        titles = self.rows[self.rows < (start.row if start.header is None else start.header)]
        for row in titles[self.cells.signs[titles] == 0]:
            if self._is_like_data(row, start):
                raise self.text.error(
                    self.cells.lines[row],
                    f"{self._shown(row)} looks like data, but "
                    + ("lacks cells" if start.header is None else "stands above the header")
                    + ". Mend or move it, or start it with '# ' if it is a title.",
                )
            # With no header under it, a title may be a damaged row.
            tell = self.text.warn if start.header is None else self.text.note
            tell(f"{self._place(row)}: skipped the title {self._shown(row)}")
        return start

    def _kinds(self, row: int) -> list[tuple[bool, bool, bool]]:
        texts = row_texts(self.cells, row, self.cells.widths[row])
        return [(bool(text), b" " in text, bool(NUMERAL.fullmatch(text))) for text in texts]

    def _is_like_data(self, row: int, start: Start) -> bool:
        """Whether a row that would be skipped as a title is shaped as those below it are."""
        if self.layout.used == 1 or (start.header is None and self.cells.filled[row] == 1):
            text = row_texts(self.cells, row, 1)[0]
            return bool(MOSTLY_CAPITALS.fullmatch(text) or NUMERAL.fullmatch(text))
        if 2 * self.cells.filled[row] <= self.layout.used:
            return False
        below = self.rows[self.rows >= start.row][:MOST_TITLES].tolist()
        return not below or self._kinds(row) in map(self._kinds, below)

    def _place(self, row: int) -> str:
        return f"{self.text.name}, line {self.cells.lines[row]}"

    def _shown(self, row: int) -> str:
        return shown(b", ".join(row_texts(self.cells, row, self.cells.filled[row])))

    def _below(self, row: int) -> Array:
        rows = self.rows[self.rows > row][:JUDGED_ROWS]
        sound: Array = rows[~self.layout.ragged(self.cells)[rows]]
        return sound

    def _undecided(self, row: int) -> Exception:
        return self.text.error(
            self.cells.lines[row],
            f"{self._shown(row)} could be a header or data. Give --header or --no-header.",
        )

    def _could_lack_corner(self, row: int) -> bool:
        """Whether the row is one cell short, above rows that start with distinct names."""
        if self.cells.widths[row] != self.layout.width - 1:
            return False
        names = self.cells.texts(self._below(row), [0])
        return len(number_texts(names)[0]) == len(names)

    def _header_at(self, row: int) -> Start:
        short = self.cells.widths[row] < self.layout.used
        return Start(row + 1, row, int(short and self._could_lack_corner(row)))

    def _named_header(self) -> Start | None:
        """The first row that holds the most of the names that were asked for."""
        if not self.names or self.header is False:
            return None
        best, most = None, 0
        for row in self.rows[: MOST_TITLES + 1].tolist():
            texts = row_texts(self.cells, row, self.cells.filled[row])
            found = len(self.names & {name_key(decoded(text)) for text in texts})
            if found > most:
                best, most = row, found
        return None if best is None else self._header_at(best)

    def _list_start(self) -> Start:
        first = int(self.rows[0])
        if self.header is False:
            return Start(first)
        for row in self.rows[:MOST_TITLES].tolist():
            text = row_texts(self.cells, row, 1)[0]
            if list_heading(self.cells, row, self._below(row)):
                if self.header is None:
                    # PEPTIDE is also a peptide.
                    tell = self.text.warn if SEQUENCE.fullmatch(text) else self.text.note
                    heading = f"the heading {shown(text)} was skipped; --no-header keeps it"
                    tell(f"{self._place(row)}: {heading}")
                return Start(row + 1, row)
            if SEQUENCE.fullmatch(text) or SEQUENCE.fullmatch(text.swapcase()):
                break
        if self.header or self.names:
            return Start(first + 1, first)
        if list_heading(self.cells, first, self._below(first)) is None:
            raise self._undecided(first)
        return Start(first)

    def _is_narrow(self, row: int) -> bool:
        cells, used = self.cells, self.layout.used
        return bool(cells.signs[row] or cells.widths[row] < used or 2 * cells.filled[row] <= used)

    def _stands_apart(self, row: int) -> bool:
        return row + 1 < len(self.cells) and self.cells.lines[row + 1] > self.cells.lines[row] + 1

    def _judge(self, row: int, shift: int = 0) -> bool | None:
        below, width = self._below(row), self.layout.used
        return table_header(self.cells, row, below, width, shift, self.sequence_column)

    def _table_start(self) -> Start:
        cells, leading = self.cells, self.rows[: MOST_TITLES + 1].tolist()
        full = next((row for row in leading if not self._is_narrow(row)), leading[0])
        if cells.filled[full] > self.layout.width and self._stands_apart(full):
            full = next((row for row in leading if row > full), full)  # a title full of commas
        narrow = [row for row in leading if row < full]
        if self.header is not False:
            header = full if self._judge(full) else self._header_among(narrow)
            if header is not None:
                return self._announced(self._header_at(header))
        # With no header to end them, narrow rows are data unless they look the part of a title.
        first = next((row for row in narrow if not self._is_title(row)), full)
        if self.header is False or self.layout.ragged(cells)[first]:
            return Start(first)
        verdict = self.header or self._judge(first)
        if verdict is None and not self.names:
            raise self._undecided(first)
        return self._announced(Start(first) if verdict is False else Start(first + 1, first))

    def _header_among(self, narrow: list[int]) -> int | None:
        """A header that is one cell short, or that starts like a comment."""
        if narrow and self._is_short_header(narrow):
            return narrow[-1]
        for row in reversed(narrow):
            is_numbered = row_texts(self.cells, row, 1)[0][1:2].isdigit()  # as in #1
            is_last = row == narrow[-1]
            if self.cells.signs[row] and ((is_last and not is_numbered) or self._judge(row)):
                return row
        return None

    def _is_short_header(self, narrow: list[int]) -> bool:
        row, widths = narrow[-1], self.cells.widths
        is_one_of_several = widths[row] > 1 and widths[row] in widths[narrow[:-1]]
        if is_one_of_several or not self._could_lack_corner(row):
            return False
        if self.sequence_column == 0 and SEQUENCE.fullmatch(row_texts(self.cells, row, 1)[0]):
            return False  # a sequence in the column of sequences
        verdict = self._judge(row, shift=1)
        if verdict is not None or self._looks_like_title(row):
            return bool(verdict)
        if widths[row] == 1:  # as a title is too, so the next row must surely be data
            return all(self._judge(following) is False for following in self._below(row)[:1])
        return self.header or self._judge(row) is not False

    def _looks_like_title(self, row: int) -> bool:
        is_phrase = self.cells.filled[row] == 1 and b" " in row_texts(self.cells, row, 1)[0]
        return bool(is_phrase) or (self._stands_apart(row) and not self._stands_apart(row + 1))

    def _is_title(self, row: int) -> bool:
        if self.cells.signs[row]:
            return bool(self.cells.signs[row] == SPACED_SIGN)
        return self.cells.widths[row] == 1 or self._looks_like_title(row)

    def _announced(self, start: Start) -> Start:
        if self.header is None and not self.names:
            if start.header is None:
                message = f"{self._place(start.row)}: read as data; --header would skip it"
            else:
                message = f"{self._place(start.header)}: read as the header"
            self.text.note(message)
        return start
