"""The distances. To add one, write its kernel in core/distance/ and a row in METRICS."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rhonet_cli.errors import DataError
from rhonet_cli.runtime import Array, Runtime
from rhonet_core import Ruler, Strings

TOLERANCE = 1e-9  # a distance this far over the radius is still within it

# From a column's distinct counts, ascending, and how many values have each: the (numerator,
# denominator) that a mismatch adds for each two counts, and that a match adds for each count.
ColumnShares = Callable[[Array, Array], tuple[Array, Array]]


def _goodall1(counts: Array, values: Array) -> tuple[Array, Array]:
    total = counts @ values
    rarer = np.cumsum(values * counts * (counts - 1)) / max(total * (total - 1), 1)
    return np.array([0.0, 1.0]), np.stack([1 - rarer, np.ones_like(rarer)], axis=-1)


def _lin1(counts: Array, values: Array) -> tuple[Array, Array]:
    shares = counts / (counts @ values)

    def between(terms: Array) -> Array:
        sums = np.cumsum(np.triu(np.tile(terms, (len(terms), 1))), axis=1)
        both: Array = sums + np.triu(sums, 1).T
        return both

    weights = between(values * np.log(shares))
    mismatches = np.stack([2 * np.log(np.minimum(between(values * shares), 1)), weights], axis=-1)
    return mismatches, np.stack([weights.diagonal()] * 2, axis=-1)


@dataclass(frozen=True)
class Metric:
    name: str
    kernel: str
    scale: str = "none"
    triangle: bool = True
    # What neighbors differ by: at most Ruler.most_edits of these. The indexes rest on it.
    edits: Literal["edits", "indels", "substitutions"] | None = None
    ordered: bool = True  # False if those edits may also reorder the letters for free
    default_radius: float | None = None
    shares: ColumnShares | None = None  # for distances that depend on the data

    @property
    def by_column(self) -> bool:
        """Whether it compares only letters at the same position."""
        return self.kernel in ("mismatches", "tables")

    def ruler(self, words: Strings, counts: Array | None, runtime: Runtime) -> Ruler:
        """The compiled distance; some are fitted to the letters of `words`."""
        ruler = (
            self._fitted(self.shares, words, counts, runtime)
            if self.shares
            else Ruler(self.kernel, self.scale)
        )
        runtime.keep_room(ruler.workspace(words), "comparing words this long")
        return ruler

    def _fitted(
        self, shares: ColumnShares, words: Strings, counts: Array | None, runtime: Runtime
    ) -> Ruler:
        require_one_length(words, f"-m {self.name}")
        runtime.require_memory((8 * words.length_range()[1]) << words.bits, f"-m {self.name}")
        places = np.zeros((words.length_range()[1], 1 << words.bits, 2), np.int32)
        tables, start = [np.zeros((0, 2))], 0
        for column, letters in enumerate(words.matrix().T):
            tally = np.bincount(letter_numbers(letters, words), counts, 1 << words.bits)
            # A letter that counts for nothing is taken to be as rare as the rarest.
            distinct, values = np.unique(tally[tally > 0], return_counts=True)
            if not len(distinct):
                raise DataError(f"-m {self.name} needs a word whose count is above 0.")
            size, rank = len(distinct), np.searchsorted(distinct, tally)
            runtime.require_memory(128 * size * size, f"-m {self.name}")
            table = np.zeros((size, size, 2, 2))
            table[:, :, 0], table[np.arange(size), np.arange(size), 1] = shares(distinct, values)
            places[column] = np.stack([start + 2 * size * rank, 2 * rank], axis=-1)
            tables.append(table.reshape(-1, 2))
            start += len(tables[-1])
        return Ruler(self.kernel, self.scale, np.inf, places, np.concatenate(tables))


METRICS = {
    metric.name: metric
    for metric in (
        Metric("levenshtein", "edits", edits="edits", default_radius=2),
        Metric("lcs", "subsequence", edits="indels", default_radius=2),
        Metric("hamming", "mismatches", edits="substitutions", default_radius=2),
        Metric("overlap", "mismatches", "longer", edits="substitutions"),
        Metric("so", "subsequence", "union", edits="indels"),
        Metric("so-substring", "substring", "union", edits="indels"),
        Metric("su", "multiset", "union", edits="indels", ordered=False),
        Metric("oa", "warping", triangle=False),
        Metric("goodall1", "tables", "longer", edits="substitutions", shares=_goodall1),
        Metric("lin1", "tables", triangle=False, shares=_lin1),
        Metric("normalized-levenshtein", "edits", "longer", triangle=False, edits="edits"),
    )
}


def letter_numbers(letters: Array, words: Strings) -> Array:
    """Letters of `words` as numbers below 2**words.bits, in the same order."""
    numbers: Array = letters & letters.dtype.type((1 << words.bits) - 1)
    return numbers


def require_one_length(words: Strings, purpose: str) -> None:
    shortest, longest = words.length_range()
    if shortest != longest:
        raise DataError(
            f"{purpose} needs words of one length, and these have {shortest} to {longest} letters. "
            "Cut them into windows with -k, or keep one length."
        )
