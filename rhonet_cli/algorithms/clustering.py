"""A result: which cluster each word is in."""

from dataclasses import dataclass

import numpy as np

from rhonet_cli.runtime import Array
from rhonet_core import Strings


@dataclass
class Clustering:
    labels: Array  # each word's cluster, from 1; 0 for none
    centers: Strings
    center_words: Array | None = None  # each center's number among the words, if that is known
    numbers: Array | None = None  # what to call clusters 1, 2, ..., if not that

    def number(self, labels: Array) -> Array:
        if self.numbers is None:
            return labels
        return np.where(labels > 0, self.numbers.take(labels.astype(np.intp) - 1), 0)


def by_falling_count(words: Array, counts: Array) -> Array:
    """`words`, the commonest first, and otherwise as they came."""
    own = counts.take(words)
    top = own.max(initial=0)
    narrow = (top - own).astype(np.min_scalar_type(top))  # NumPy sorts small types by radix
    ordered: Array = words.take(np.argsort(narrow, kind="stable"))
    return ordered
