"""What is searched, and what an index must offer."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from rhonet_cli.algorithms.metrics import Metric
from rhonet_cli.runtime import Array, Runtime
from rhonet_core import Ruler, Strings

# Takes a two-column array of word numbers. Several threads may call it at once.
Sink = Callable[[Array], object]


@dataclass(frozen=True)
class Side:
    """Some words, by number; None for all."""

    words: Strings
    ids: Array | None = None
    in_order: bool = False  # byte order

    def __len__(self) -> int:
        return len(self.words if self.ids is None else self.ids)

    def numbers(self) -> Array:
        return np.arange(len(self.words), dtype=np.uint32) if self.ids is None else self.ids

    def lengths(self) -> Array:
        lengths = self.words.lengths()
        uniform = self.ids is None or self.words.offsets is None
        return lengths[: len(self)] if uniform else lengths[self.ids]

    def subset(self, places: Array) -> "Side":
        ids = places if self.ids is None else self.ids[places]
        return Side(self.words, ids.astype(np.uint32, copy=False))

    def sample(self, size: int) -> "Side":
        if size >= len(self):
            return self
        # Steps of the golden ratio spread evenly, and not in step with sorted words' prefixes.
        places = (np.arange(size) * 0.6180339887498949 % 1 * len(self)).astype(np.int64)
        return self.subset(places)

    def word(self, place: int) -> bytes:
        return self.words[place if self.ids is None else self.ids[place]]

    def strings(self) -> Strings:
        return self.words if self.ids is None else self.words.take(self.ids)

    def by_length(self) -> "Side":
        return self.subset(np.argsort(self.lengths(), kind="stable"))


@dataclass
class Tally:
    """The work of a job's first search, for the summary."""

    estimated: bool = False
    index: str = ""
    possible: int = 0
    measured: int = 0
    found: int = 0


@dataclass(frozen=True)
class Search:
    metric: Metric
    ruler: Ruler  # carries the radius
    index: str = "auto"
    net: str | None = None  # None: whichever suits
    net_size: int | None = None
    sequences: bool = True  # letters, not a table's cells
    tally: Tally = field(default_factory=Tally)

    def within(self, radius: float) -> "Search":
        return replace(self, ruler=self.ruler.within(radius), tally=Tally())

    def measuring_cost(self, length: float) -> float:
        """Nanoseconds for one candidate pair."""
        if self.metric.by_column:
            return 3 + length / 3
        if self.metric.kernel in ("substring", "warping"):
            return 4 + length * length / 25
        band = min(length, 1.5 * self.ruler.most_edits(int(length), int(length)) + 32)
        return 3 + length * (0.3 + band / 100)


class Index(Protocol):
    @property
    def cost(self) -> float:
        """An estimate, in nanoseconds on one thread."""

    def run(self, sink: Sink, runtime: Runtime) -> int:
        """Report the pairs, and return how many had their distance measured."""


def pair_count(firsts: Side, seconds: Side | None) -> int:
    if seconds is None:
        return len(firsts) * (len(firsts) - 1) // 2
    return len(firsts) * len(seconds)
