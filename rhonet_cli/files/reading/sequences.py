"""Sequences from FASTA, lists and tables, as windows or as whole records."""

import numpy as np

from rhonet_cli.dataset import (
    MAX_RECORD_LENGTH,
    MAX_RESIDUES,
    MAX_TOTAL_COUNT,
    Dataset,
    Mode,
    median_length,
)
from rhonet_cli.errors import DataError
from rhonet_cli.files.reading.fasta import fasta_batches
from rhonet_cli.files.reading.growing import GrowingStrings
from rhonet_cli.files.reading.records import SKIP_REMEDY, Records, Roles
from rhonet_cli.files.reading.spelling import SEQUENCE_SPELLING, invalid_character
from rhonet_cli.files.reading.table import Rows, Table
from rhonet_cli.files.reading.text import Text, shown
from rhonet_cli.runtime import Array
from rhonet_core import (
    HOLDS_INVALID,
    Strings,
    respell_sequences,
    sequence_flaws,
    trim_sequences,
)

PEPTIDE_LENGTH = 20  # FASTA with a lower median length holds peptides
SHORTEST_BESIDE_NA = 5  # among sequences of this median length, NA is no dipeptide
NUCLEOTIDE_SAMPLE = 1 << 16
FEWEST_NUCLEOTIDES = 200


def _says_missing(rows: Rows, column: int) -> Array:
    """As R, pandas and Cell Ranger write it."""
    flags: Array = np.any(
        [rows.cells.holds(rows.rows, column, word) for word in (b"NA", b"None", b"nan", b"NaN")],
        axis=0,
    )
    return flags


class SequenceReader:
    def __init__(self, records: Records) -> None:
        self.records = records
        self._skip_invalid = records.options.skip_invalid
        self._growing = GrowingStrings(bits=5)
        self._has_fasta = False

    def _add(self, sequences: Strings) -> Array:
        """Returns which of them are invalid."""
        self._growing.extend(sequences)
        if self._growing.size > MAX_RESIDUES:
            raise DataError(
                f"{self.records.name} has over {MAX_RESIDUES:,} residues. Split the input."
            )
        if not self._skip_invalid:
            return np.zeros(len(sequences), bool)
        flaws: Array = sequence_flaws(sequences, SEQUENCE_SPELLING) & HOLDS_INVALID
        return flaws.astype(bool)

    def read_fasta(self, text: Text) -> None:
        remedy = None if self._skip_invalid else SKIP_REMEDY
        for ids, sequences in fasta_batches(text, SEQUENCE_SPELLING, remedy):
            self._has_fasta = True
            self.records.add(ids, self._add(sequences))

    def read_column(self, table: Table, roles: Roles, column: int) -> None:
        sizes = table.sample.texts(column).sizes()[~_says_missing(table.sample, column)]
        na_is_missing = not sizes.any() or median_length(sizes) >= SHORTEST_BESIDE_NA
        for rows in table.blocks():
            cells = rows.texts(column)
            sequences, invalid = respell_sequences(cells, SEQUENCE_SPELLING)
            if invalid >= 0 and not self._skip_invalid:
                row = int(np.searchsorted(np.cumsum(cells.sizes()), invalid, "right"))
                character = invalid_character(cells.joined().tobytes(), invalid)
                could_be_heading = rows is table.sample and row == 0 and not table.names
                remedy = "If it is a heading, give --header." if could_be_heading else SKIP_REMEDY
                raise rows.error(row, column, f"is not a sequence: it holds {character}. {remedy}")
            if na_is_missing and (missing := _says_missing(rows, column)).any():
                trim_sequences(sequences, missing, drop_stops=False)
            self.records.add_rows(rows, roles, self._add(sequences))

    def finish(self) -> None:
        """After the records' own `finish`."""
        records = self.records
        self.sequences = self._growing.finish()
        records.runtime.require_memory(26 * len(records), f"reading {records.name}")
        self._warn_of_nucleotides()

    def natural_mode(self) -> Mode:
        is_long = self._has_fasta and median_length(self.sequences.sizes()) >= PEPTIDE_LENGTH
        return "windows" if is_long else "records"

    def _warn_of_nucleotides(self) -> None:
        letters = self.sequences.joined()
        # An odd step, so that the sample does not keep to one place in records of even length.
        counts = np.bincount(letters[:: len(letters) // NUCLEOTIDE_SAMPLE | 1], minlength=256)
        total = counts[ord("A") : ord("Z") + 1].sum()
        if total >= FEWEST_NUCLEOTIDES and counts[list(b"ACGTUN")].sum() >= 0.95 * total:
            self.records.runtime.warn(
                "the input is nearly all ACGTUN. If it is DNA or RNA, its letters are compared "
                "as they stand: neither translated nor reverse-complemented"
            )

    def _dataset(self, mode: Mode, set_aside: Array, word_length: int = 0) -> Dataset:
        records = self.records
        empty = (self.sequences.sizes() == 0) & ~records.invalid
        if not self.sequences.joined().size or (empty | records.invalid).all():
            raise DataError(f"{records.name}: every record is empty or invalid. Check the input.")
        records.warn_of(empty, "found {} with an empty sequence")
        return Dataset(
            mode,
            records.ids,
            self.sequences,
            set_aside,
            records.counts,
            records.labels,
            word_length,
        )

    def as_typed(self) -> Dataset:
        """Whole sequences with their breaks. Invalid ones are empty."""
        if self.records.invalid.any():
            trim_sequences(self.sequences, self.records.invalid, drop_stops=False)
        return self._dataset("records", self.records.invalid)

    def as_windows(self, word_length: int, needs_words: bool) -> Dataset:
        trim_sequences(self.sequences, np.zeros(len(self.sequences), bool), drop_stops=True)
        dataset, records = self.as_typed(), self.records
        dataset.mode, dataset.word_length = "windows", word_length
        lengths = self.sequences.sizes()
        if needs_words and lengths.max() < word_length:
            raise DataError(
                f"{records.name}: no record is as long as a word of {word_length} letters; the "
                f"longest has {lengths.max()}. Give --whole, or a smaller -k."
            )
        records.warn_of(
            (lengths > 0) & (lengths < word_length),
            f"found no word in {{}} shorter than {word_length} letters",
        )
        if records.counts is not None:
            windows = np.maximum(lengths - word_length + 1, 0)
            if (windows * records.counts.astype(float)).sum() > MAX_TOTAL_COUNT:
                raise DataError(
                    f"{records.name}: the windows' counts add up to over 2^62. Scale them down."
                )
        return dataset

    def as_records(self) -> Dataset:
        records, sequences = self.records, self.sequences
        trim_sequences(sequences, np.zeros(len(sequences), bool), drop_stops=True)
        lengths = sequences.sizes()
        set_aside = records.invalid | (lengths == 0)
        set_aside |= sequence_flaws(sequences, SEQUENCE_SPELLING) > 0
        if len(long := np.flatnonzero((lengths > MAX_RECORD_LENGTH) & ~set_aside)):
            raise DataError(
                f"{records.name}: record {shown(records.ids[long[0]])} has {lengths[long[0]]:,} "
                f"letters, and a whole word has at most {MAX_RECORD_LENGTH:,}. "
                "Remove it, or cluster windows with -k."
            )
        return self._dataset("records", set_aside)
