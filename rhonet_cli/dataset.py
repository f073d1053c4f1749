"""The input as the readers hand it to the algorithms."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from rhonet_cli.runtime import Array
from rhonet_core import Strings

Mode = Literal["windows", "records", "rows"]

MAX_WORD_LENGTH = 64
MAX_RECORD_LENGTH = 100_000
MAX_RESIDUES = 2**32 - 256  # positions and word numbers are 32 bits wide
MAX_TOTAL_COUNT = 2**62


@dataclass
class Dataset:
    """Every record of every input, in input order."""

    mode: Mode
    ids: Strings
    # Sequences: A to Z with bits=5 and offsets from 0, gaps dropped. A break stays as it was typed.
    # Rows: one letter for each cell, numbered from 1 in the order of `alphabet`.
    records: Strings
    set_aside: Array  # bool for each record: it gives no words, and is listed in cluster 0
    counts: Array | None = None  # int64 for each record, from --count-column
    labels: Strings | None = None  # from --label-column
    word_length: int = 0  # of windows
    alphabet: list[bytes] | None = None  # of rows: the cells' distinct texts, in byte order


def median_length(lengths: Array) -> float:
    """Of those above zero. np.median would import numpy.ma, which takes longer than a small job."""
    lengths = lengths[lengths > 0]
    middle = [(len(lengths) - 1) // 2, len(lengths) // 2]
    return float(np.partition(lengths, middle)[middle].mean()) if len(lengths) else 0
