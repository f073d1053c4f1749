"""A table's rows as words, one letter for each cell."""

import shlex

import numpy as np

from rhonet_cli.dataset import MAX_RECORD_LENGTH, MAX_RESIDUES, Dataset
from rhonet_cli.errors import DataError
from rhonet_cli.files.reading.alignment import DataColumns
from rhonet_cli.files.reading.evidence import SEQUENCE_HEADING
from rhonet_cli.files.reading.growing import GrowingStrings
from rhonet_cli.files.reading.records import Records, Roles
from rhonet_cli.files.reading.table import Table
from rhonet_cli.runtime import Array
from rhonet_core import PADDING, Strings, categories, number_texts

REPERTOIRE_OPTIONS = {
    "junction_aa": {"--count-column": "duplicate_count", "--id-column": "sequence_id"},  # AIRR
    "cdr3aa": {"--count-column": "count"},  # VDJtools
}


def sequence_options(table: Table) -> str | None:
    """The options that would read the table's sequences, if its header names any."""
    headings = [
        name for name in table.names if SEQUENCE_HEADING.fullmatch(name.encode("ascii", "replace"))
    ]
    for heading in [*REPERTOIRE_OPTIONS, *headings[:1]]:
        wanted = {"--column": heading, **REPERTOIRE_OPTIONS.get(heading, {})}
        if table.columns_named(heading):
            return " ".join(
                f"{flag} {shlex.quote(table.names[found[0]])}"
                for flag, name in wanted.items()
                if (found := table.columns_named(name))
            )
    return None


class RowReader:
    """Each block numbers its own texts; `finish` turns those numbers into the common letters."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self._columns = DataColumns()
        self._texts = GrowingStrings()
        self._blocks: list[tuple[int, Array]] = []  # where its texts start, and its cells' numbers
        self._holds_anything: Array = np.zeros(1, bool)

    def read(self, table: Table, roles: Roles) -> None:
        name = table.text.name
        if options := sequence_options(table):
            table.text.warn(
                f"{name}: each whole row is a word. To cluster its sequences, give {options}"
            )
        columns = self._columns.match(table, roles.data)
        if len(columns) > MAX_RECORD_LENGTH:
            raise DataError(f"{name} has over {MAX_RECORD_LENGTH:,} columns. Leave some out.")
        for rows in table.blocks():
            cells = rows.texts(*columns)
            firsts, numbers = number_texts(cells)
            numbers = numbers.astype(np.min_scalar_type(len(firsts))).reshape(-1, len(columns))
            self._blocks.append((len(self._texts), numbers))
            self._texts.extend(cells.take(firsts))
            if not self._holds_anything.all():
                filled = cells.sizes().reshape(numbers.shape).any(axis=0)
                self._holds_anything = self._holds_anything | filled
            self.records.add_rows(rows, roles, np.zeros(len(rows), bool))
            if len(self.records) * len(columns) > MAX_RESIDUES:
                raise DataError(f"{name} has over {MAX_RESIDUES:,} cells. Split the input.")

    def finish(self) -> Dataset:
        """After the records' own `finish`."""
        records, purpose = self.records, f"reading {self.records.name}"
        kept = self._columns.worth_keeping(self._holds_anything)
        if not kept.any():
            raise DataError(f"{records.name} has no column left as data. Check the options.")
        records.runtime.require_memory(self._texts.size + 160 * len(self._texts), purpose)
        alphabet, ranks = categories(self._texts.finish())
        if not kept.all():
            self._blocks = [(start, numbers[:, kept]) for start, numbers in self._blocks]
            if not any((ranks[start:][numbers] == 0).any() for start, numbers in self._blocks):
                alphabet, ranks = alphabet[1:], ranks - 1  # only the margin held empty cells
        bits = max(5, len(alphabet).bit_length())
        letters = (ranks + 1).astype(">u4" if bits > 8 else np.uint8)
        size = int(kept.sum()) * letters.itemsize
        records.runtime.require_memory(len(records) * size, purpose)
        data = np.zeros(len(records) * size + PADDING, np.uint8)
        place = 0
        for start, numbers in self._blocks:
            block = letters[start:][numbers.ravel()].view(np.uint8)
            data[place : place + len(block)] = block
            place += len(block)
        words = Strings(data, count=len(records), size=size, bits=bits)
        return Dataset(
            "rows", records.ids, words, records.invalid, records.counts, records.labels, 0, alphabet
        )
