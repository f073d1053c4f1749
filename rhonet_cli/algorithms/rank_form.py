"""The rank form: equation 7 of Katrutsa et al., the largest intersection of rank windows."""

from dataclasses import dataclass

import numpy as np

import rhonet_core as core
from rhonet_cli.algorithms.clustering import Clustering
from rhonet_cli.algorithms.metrics import TOLERANCE
from rhonet_cli.algorithms.neighbors.net import farthest_first
from rhonet_cli.algorithms.vocabulary import Vocabulary
from rhonet_cli.runtime import Array, Runtime, spans
from rhonet_core import Ruler

CHUNK = 1 << 16


@dataclass
class SortedNet:
    """The reduced matrix, sorted. Words go by the order in which they first appear."""

    words: Array  # their numbers in the vocabulary
    orders: list[Array]  # for each member, the words from the nearest to the farthest
    longest_ties: list[int]  # in each row

    @classmethod
    def build(
        cls, vocabulary: Vocabulary, size: int, ruler: Ruler, runtime: Runtime
    ) -> "SortedNet":
        words = vocabulary.by_appearance()
        runtime.require_memory((24 * min(size, len(words)) + 120) * len(words), "The rank form")
        if not len(words):
            return cls(words, [], [])
        matrix = [
            row for _, row in farthest_first(vocabulary.words.take(words), size, ruler, runtime)
        ]

        def sort(row: Array) -> tuple[Array, int]:
            values = np.unique(row)
            order, bounds = core.group_by_label(
                np.searchsorted(values, row).astype("u4"), len(values)
            )
            return order, int(np.diff(bounds).max())

        orders, ties = zip(*runtime.map(sort, matrix), strict=True)
        return cls(words, list(orders), list(ties))

    def window(self, density: float) -> int:
        return max(int(density * len(self.words) + TOLERANCE), 1)

    def first(self, size: int) -> "SortedNet":
        """The net of fewer members: farthest-first picks the same ones to start with."""
        return SortedNet(self.words, self.orders[:size], self.longest_ties[:size])


def _grid(ranks: Array) -> tuple[Array, int]:
    """The words before each corner of a grid on the first rows, and its cells' log size."""
    rows, count = ranks[: core.MOST_GRID_ROWS], ranks.shape[1]
    cell_bits = int(count / (2 * count) ** (1 / len(rows))).bit_length()
    corners = (count >> cell_bits) + 2
    cells = np.zeros(count, np.intp)
    for row in rows:
        cells = cells * corners + (row >> cell_bits) + 1
    grid = np.bincount(cells, minlength=corners ** len(rows)).astype(np.uint32)
    grid = grid.reshape([corners] * len(rows))
    for axis in range(len(rows)):
        np.cumsum(grid, axis, out=grid)
    return grid, cell_bits


def _largest_intersection(orders: list[Array], width: int, runtime: Runtime) -> tuple[int, Array]:
    """Its center and its members."""
    count, numbers = len(orders[0]), np.arange(len(orders[0]), dtype=np.uint32)
    views = np.empty(
        (len(orders) if len(orders) <= core.MOST_GRID_ROWS else 1, len(orders), count), "u4"
    )

    def rank(row: int) -> None:
        ranks = np.empty(orders[0].max() + 1, np.uint32)
        ranks[orders[row]] = numbers
        for view, order in zip(views, orders, strict=False):
            ranks.take(order, out=view[row], mode="clip")

    runtime.map(rank, range(len(orders)))
    windows, bounds = core.RankWindows(views, width, *_grid(views[0])), np.empty(count, np.uint32)
    runtime.over(lambda start, stop: windows.fill_bounds(start, stop, bounds), count, CHUNK)
    # The likeliest few set a bar that most of the others' bounds do not reach.
    likely = np.argpartition(bounds, max(count - 64, 0))[-64:]
    bar = int(windows.count(likely, bounds, 0).max())
    places = np.flatnonzero(bounds >= bar)
    chunks = spans(len(places), max(len(places) // 64, 1024))
    sizes = np.concatenate(
        runtime.map(lambda s: windows.count(places[s[0] : s[1]], bounds, bar), chunks)
    )
    winners = places[sizes == sizes.max()]
    center = winners[orders[0][winners].argmin()]
    lows = np.clip(views[0, :, center].astype(np.int64) - width // 2, 0, count - width)
    window = slice(lows[0], lows[0] + width)
    inside = (views[0, :, window] - lows.astype(np.uint32)[:, None] < width).all(axis=0)
    return int(orders[0][center]), orders[0][window][inside]


def peel_windows(
    vocabulary: Vocabulary, net: SortedNet, density: float, clusters: int, runtime: Runtime
) -> Clustering:
    labels, orders = np.zeros(len(net.words), np.uint32), net.orders
    centers: list[int] = []
    with runtime.progress("peeling", clusters, "cluster") as advance:
        while len(centers) < clusters and orders and len(orders[0]):
            width = min(net.window(density), len(orders[0]))
            center, members = _largest_intersection(orders, width, runtime)
            centers.append(center)
            labels[members] = len(centers)
            remains = labels == 0
            orders = [order[remains.take(order)] for order in orders]
            advance(1)
    by_word, words = np.zeros(len(vocabulary.words), np.uint32), net.words[centers].astype(np.int64)
    by_word[net.words] = labels
    return Clustering(by_word, vocabulary.words.take(words), words)
