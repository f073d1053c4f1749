"""Whether a row is a header, judged by the rows below it. None means that they do not tell."""

import re

import numpy as np

from rhonet_cli.runtime import Array
from rhonet_core import MISSING_NUMBER, NOT_A_NUMBER, PLAIN_NUMBER, Cells, number_texts

SEQUENCE_HEADING = re.compile(
    rb"(?i)((amino.?acid|aa|protein|peptide|epitope|stripped|modified|tr[ab])[ ._-]?)?"
    rb"(peptides?|sequences?|seqs?|epitopes?|words?|motifs?|k-?mers?|proteins?|junction|cdr[123h]+)"
    rb"([ ._-]?(aa|nt|a|b|alpha|beta|amino.?acids?|list|seq))*|amino.?acids?|aaseqcdr3"
)
ID_HEADING = re.compile(
    rb"(?i)(.*[ ._])?(ids?|names?)|(gene|probe|sample|entrez|uniq)(id)?|[ug]id|genes|y?orf|id_ref"
    rb"|symbol|accession|index|unnamed: 0"
)
OTHER_HEADING = re.compile(rb"(?i)counts?|label|class|time|gweight|gorder")
SEQUENCE = re.compile(rb"[A-Z*.~_?-]+")

JUDGED_COLUMNS = 200
FEWEST_REPEATS = 6  # in fewer rows, a value that does not recur is no surprise


def row_texts(cells: Cells, row: int, width: int) -> list[bytes]:
    return list(cells.texts([row], np.arange(width)))


def text_and_number_counts(forms: Array) -> tuple[Array, Array]:
    """For each column of number forms. Missing cells count as neither."""
    texts = np.count_nonzero(forms == NOT_A_NUMBER, axis=0)
    return texts, np.count_nonzero(forms != MISSING_NUMBER, axis=0) - texts


def _mostly_sequences(cells: Cells, rows: Array, column: int) -> bool:
    texts = [text for text in cells.texts(rows[:20], [column]) if text]
    return sum(bool(SEQUENCE.fullmatch(text)) for text in texts) > 0.8 * len(texts)


def list_heading(cells: Cells, row: int, below: Array, column: int = 0) -> bool | None:
    text = cells.texts([row], [column])[0]
    if SEQUENCE_HEADING.fullmatch(text) or text in (b"x", b"V1", b"0"):  # R's and pandas' own
        return True
    is_prose = re.search(rb"[a-z]", text) and (not text.isalpha() or text.istitle())
    return None if is_prose and _mostly_sequences(cells, below, column) else False


def _rises(cells: Cells, row: int, columns: Array) -> bool:
    """As a header of time points or doses does."""
    return bool(np.all(np.diff(cells.numbers([row], columns)[0]) > 0))


def _numbers_could_be_names(cells: Cells, row: int, below: Array, numeric: Array) -> bool:
    """Whether the row is rising whole numbers, and unlike those below."""
    is_whole = np.all(cells.numbers([row], numeric)[1] == PLAIN_NUMBER)
    if len(numeric) < 3 or not is_whole or not _rises(cells, row, numeric):
        return False
    lower = cells.numbers(below, numeric)[0]
    if np.mean(np.any(lower > np.floor(lower), axis=1)) > 0.9:
        return True
    first, *others = (re.search(rb"\d", name) for name in cells.texts([row, *below[:20]], [0]))
    return not first and all(others)


def _has_row_names(cells: Cells, rows: Array) -> bool:
    """Whether the first column is distinct texts, or counts the rows."""
    names = cells.texts(rows, [0])
    values, forms = cells.numbers(rows, [0], whole=True)
    is_text = cells.numbers(rows, [0])[1] == NOT_A_NUMBER
    counts = np.all(forms == PLAIN_NUMBER) and np.all(np.diff(values[:, 0]) == 1)
    return len(number_texts(names)[0]) == len(names) and bool(is_text.any() or counts)


def _is_familiar(name: bytes) -> bool:
    headings = (SEQUENCE_HEADING, ID_HEADING, OTHER_HEADING)
    return any(heading.fullmatch(name.lstrip(b"# ")) for heading in headings)


def table_header(
    cells: Cells, row: int, below: Array, width: int, shift: int, sequence_column: int | None
) -> bool | None:
    """The row's cells stand `shift` columns to the left of those below."""
    columns = np.arange(shift, min(width, JUDGED_COLUMNS))
    names = row_texts(cells, row, len(columns))
    forms = cells.numbers([row], columns - shift)[1][0]
    is_text, present = forms == NOT_A_NUMBER, forms != MISSING_NUMBER
    recurs = np.array(
        [cells.holds(below, column, name).any() for column, name in enumerate(names, shift)]
    )
    recurring_text = np.count_nonzero(recurs & is_text)
    if np.count_nonzero(list(map(_is_familiar, names)) & ~recurs) > recurring_text:
        could_be_data = b"PEPTIDE" in names and np.any(present & ~is_text)
        return None if could_be_data else True
    if not len(below):
        return None if is_text.all() else False

    texts, numbers = text_and_number_counts(cells.numbers(below, columns)[1])
    numeric = numbers > 4 * texts
    over_numbers = np.count_nonzero(numeric & is_text & ~recurs)
    like_numbers = np.count_nonzero(numeric & present & ~is_text)
    if over_numbers:
        return True if over_numbers > like_numbers + recurring_text else None
    # R and pandas leave the column of row names unnamed.
    if (shift or (not names[0] and all(names[1:]))) and _has_row_names(cells, below):
        if like_numbers:
            return _rises(cells, row, columns[numeric & present] - shift) or None
        if not shift and not recurring_text:
            return True
    if like_numbers:
        return None if _numbers_could_be_names(cells, row, below, columns[numeric]) else False

    if shift and any(cells.holds(below, column, name).any() for column, name in enumerate(names)):
        return False  # it lacks its last cell, not its first
    if sequence_column is not None:
        cell = cells.texts([row], [sequence_column - shift])[0]
        if SEQUENCE.fullmatch(cell) and _mostly_sequences(cells, below, sequence_column):
            return False
    return _categorical_header(cells, below, columns[present], recurs[present])


def _categorical_header(cells: Cells, below: Array, columns: Array, recurs: Array) -> bool | None:
    def values_repeat(column: int) -> bool:
        singles = np.count_nonzero(np.bincount(number_texts(cells.texts(below, [column]))[1]) == 1)
        return len(below) >= FEWEST_REPEATS and bool(singles <= len(below) // 20)

    strangers = sum(map(values_repeat, columns[~recurs]))
    recurring = np.count_nonzero(recurs)
    if strangers > 1 and strangers > 4 * recurring:
        return True
    return False if recurring > 2 * strangers else None
