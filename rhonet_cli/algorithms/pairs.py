"""All the pairs of neighbors, in the words' byte order."""

from collections.abc import Iterator

import numpy as np

import rhonet_core as core
from rhonet_cli.algorithms.neighborhood import Neighborhood
from rhonet_cli.algorithms.neighbors import Search
from rhonet_cli.algorithms.vocabulary import CHUNK, Vocabulary
from rhonet_cli.runtime import Array, Runtime

LIST_ENTRY_BYTES, WORD_BYTES = 12, 32


def _runs(degrees: Array, room: int) -> Iterator[tuple[int, int]]:
    """Runs of words whose lists fit `room`."""
    start = 0
    while start < len(degrees):
        stop, left = start, room
        while stop < len(degrees) and left > 0:
            sizes = np.cumsum(
                WORD_BYTES + LIST_ENTRY_BYTES * degrees[stop : stop + CHUNK].astype(int)
            )
            stop, left = stop + max(int(np.searchsorted(sizes, left, "right")), 1), left - sizes[-1]
        yield start, stop
        start = stop


def sorted_pairs(vocabulary: Vocabulary, search: Search, runtime: Runtime) -> Iterator[Array]:
    """Blocks of (smaller word, larger word) rows: at least one, which may be empty."""
    neighborhood = Neighborhood(vocabulary, search, runtime)
    degrees = neighborhood.balls.degrees
    yield np.zeros((0, 2), np.uint32)
    for start, stop in _runs(degrees, neighborhood.list_bytes() * 3 // 4):
        words = (start + np.flatnonzero(degrees[start:stop])).astype(np.uint32)
        spans, lists = neighborhood.lists(words)

        def order(a: int, b: int, block: tuple[Array, ...] = (words, spans, lists)) -> Array:
            return core.later_neighbors(block[0][a:b], block[1][a:b], block[2])

        parts = runtime.over(order, len(words), len(words) // 16 + 1)
        del spans, lists, order
        while parts:
            yield parts.pop(0)
