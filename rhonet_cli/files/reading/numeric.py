"""Tables of numbers, such as expression data."""

import re
from dataclasses import dataclass

import numpy as np

from rhonet_cli.errors import DataError
from rhonet_cli.files.reading.alignment import DataColumns
from rhonet_cli.files.reading.evidence import ID_HEADING, text_and_number_counts
from rhonet_cli.files.reading.growing import GrowingArray
from rhonet_cli.files.reading.records import Records, Roles
from rhonet_cli.files.reading.table import Rows, Table
from rhonet_cli.runtime import Array
from rhonet_core import (
    COMMA_NUMBER,
    INFINITE_NUMBER,
    MAYBE_THOUSANDS,
    NOT_A_NUMBER,
    POINT_NUMBER,
    Strings,
)


@dataclass
class NumericTable:
    ids: Strings
    names: list[str]  # a column with no name has its number among the data columns
    values: Array  # float64, a row for each id, NaN where missing
    labels: Strings | None = None  # from --label-column


def _holds_ids(table: Table, column: int) -> bool:
    """Whether a column of numerals is names all the same: Entrez ids, or 007."""
    if table.names and ID_HEADING.fullmatch(table.names[column].encode("ascii", "replace")):
        return True
    texts = list(table.sample.texts(column).part(0, 100))
    padded = any(re.fullmatch(rb"0\d+", text) for text in texts)
    return column == 0 and padded and len(set(texts)) == len(texts)


def _leading_text_columns(table: Table, columns: list[int]) -> list[int]:
    """A column is text only if most of it is, so that a typo stays an error."""
    texts, numbers = text_and_number_counts(table.sample.numbers(columns)[1])
    first_weight = min(table.weight_columns(), default=0)
    leading = []
    for column, is_text in zip(columns, texts > numbers, strict=True):
        is_margin = not table.sample.texts(column).joined().size and not any(
            table.names[column:][:1]
        )
        if not (is_text or is_margin or _holds_ids(table, column) or column < first_weight <= 3):
            break
        leading.append(column)
    return leading


class DecimalMarks:
    """Refuses a table in which a comma or a point could be marking thousands."""

    def __init__(self, table: Table) -> None:
        self._seen = 0
        self._comma_is_decimal = table.layout.delimiter == ord(";")
        self._doubts: dict[int, DataError] = {}  # the first doubtful cell with each mark

    def see(self, rows: Rows, columns: list[int], forms: Array, seen: int) -> None:
        self._seen |= seen
        if seen & COMMA_NUMBER:
            self._comma_is_decimal |= bool((forms == COMMA_NUMBER).any())
        for mark in {POINT_NUMBER, COMMA_NUMBER} - self._doubts.keys():
            if seen & mark and (doubtful := forms == mark | MAYBE_THOUSANDS).any():
                row, place = np.argwhere(doubtful)[0]
                self._doubts[mark] = rows.error(
                    row,
                    columns[place],
                    "could hold a decimal mark or a thousands mark. "
                    "Save the table with decimal points alone.",
                )

    def check(self) -> None:
        mixed = self._seen & POINT_NUMBER and self._seen & COMMA_NUMBER
        if COMMA_NUMBER in self._doubts and (mixed or not self._comma_is_decimal):
            raise self._doubts[COMMA_NUMBER]
        if POINT_NUMBER in self._doubts and mixed:
            raise self._doubts[POINT_NUMBER]


class NumericReader:
    def __init__(self, records: Records) -> None:
        self.records = records
        self._columns = DataColumns()
        self._values = GrowingArray(np.float64)

    def _data_columns(self, table: Table, roles: Roles) -> list[int]:
        leading = _leading_text_columns(table, roles.data)
        columns = roles.data[len(leading) :]
        if not any(column < table.layout.used for column in columns):
            raise DataError(
                f"{table.text.name} has no columns of numbers. Give a numeric table, with no "
                "units or thousands marks in its cells, or sequences as FASTA."
            )
        texts = [column for column in leading if table.sample.texts(column).joined().size]
        if texts:
            roles.id = texts[0] if roles.id is None else roles.id
            names = ", ".join(map(table.column_name, texts[:9]))
            table.text.note(f"{table.text.name}: read as text, not data: column {names}")
        return self._columns.match(table, columns)

    def read(self, table: Table, roles: Roles) -> None:
        columns, marks = self._data_columns(table, roles), DecimalMarks(table)
        picks = np.array(columns)
        parsed = self.records.runtime.stream(
            lambda r: (r, *r.numbers(picks)), table.blocks(), ahead=2
        )
        for rows, values, forms in parsed:
            seen = int(np.bitwise_or.reduce(forms, axis=None))
            invalid = np.zeros(len(rows), bool)
            if seen & (NOT_A_NUMBER | INFINITE_NUMBER):
                wrong = forms & (NOT_A_NUMBER | INFINITE_NUMBER) > 0
                if not self.records.options.skip_invalid:
                    row, place = np.argwhere(wrong)[0]
                    raise rows.error(
                        row, columns[place], _complaint(forms[row, place], columns[place])
                    )
                invalid[:] = wrong.any(axis=1)
                values[invalid] = np.nan
            marks.see(rows, columns, forms, seen)
            self._values.extend(values.ravel())
            self.records.add_rows(rows, roles, invalid)
        marks.check()

    def finish(self) -> NumericTable:
        """After the records' own `finish`."""
        records, names = self.records, self._columns.names
        values = self._values.finish().reshape(len(records), -1)
        if not all(names) and np.isnan(values[0]).any():
            kept = self._columns.worth_keeping(~np.isnan(np.fmax.reduce(values, axis=0)))
            if kept.any() and not kept.all():
                records.runtime.require_memory(values.nbytes, f"reading {records.name}")
                values = values.compress(kept, axis=1)
                names = [name for name, is_kept in zip(names, kept, strict=True) if is_kept]
        names = [name or str(number) for number, name in enumerate(names, 1)]
        return NumericTable(records.ids, names, values, records.labels)


def _complaint(form: int, column: int) -> str:
    if form == INFINITE_NUMBER:
        return "is infinite. Replace it with a number or NA, or give --skip-invalid."
    flag = "--ignore-column" if column else "--id-column"
    return f"is not a number. Mend it, write NA, or give {flag} {column + 1} or --skip-invalid."
