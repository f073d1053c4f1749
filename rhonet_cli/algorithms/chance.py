"""E-values: how many entries with so many sites the letter frequencies alone would give.

A center's first site is a given. The others are taken to be Poisson, with the chance that a random
window falls in its ball. Every distinct word is one test.
"""

from collections.abc import Callable
from math import comb, perm

import numpy as np

import rhonet_core as core
from rhonet_cli.algorithms.neighbors import Search
from rhonet_cli.algorithms.vocabulary import Vocabulary
from rhonet_cli.runtime import Array, Runtime
from rhonet_core import Strings

SIGNIFICANT = 0.01
RANDOM_WORDS = 2048


def _ways(search: Search, length: int) -> Array:
    """For each number of a center's letters given up, the placings of the rest in a neighbor."""
    metric, edits = search.metric, search.ruler.most_edits(length, length)
    if metric.edits == "indels":
        lost = range(min(edits // 2, length) + 1)
        return np.array(
            [comb(length, j) if metric.ordered else perm(length, length - j) for j in lost], float
        )
    ways = np.ones(min(edits, length) + 1)
    # A letter may also be deleted and one put in elsewhere; but not at the same or the next place,
    # which is a substitution or two, nor at an end, which is the next window's site.
    elsewhere = max(1 - 2 / length, 0) ** 2 if metric.edits == "edits" else 0
    for moved in range(1, min(edits // 2, length) + 1):
        for j in range(moved, min(edits - moved, length) + 1):
            ways[j] += comb(j, moved) * comb(length, moved) * elsewhere**moved
    return ways


def _ball_chances(
    search: Search, length: int, frequencies: Array, seed: int
) -> Callable[[Strings], Array]:
    if search.metric.edits:
        ways = _ways(search, length)
        return lambda centers: core.ball_chances(centers, frequencies, ways)
    # No formula bounds these balls: every center gets the share of near pairs among random words.
    letters = np.random.default_rng(seed).choice(32, (2, RANDOM_WORDS, length), p=frequencies)
    distances = search.ruler.matrix(*(Strings.from_matrix(half, 5) for half in letters))
    share = ((distances <= search.ruler.radius).sum() + 1) / (distances.size + 1)
    return lambda centers: np.full(len(centers), share)


def evalues(
    vocabulary: Vocabulary,
    centers: Strings,
    sites: Array,
    search: Search,
    seed: int,
    runtime: Runtime,
) -> Array:
    frequencies = vocabulary.letter_counts / vocabulary.letter_counts.sum()
    chances = _ball_chances(search, vocabulary.words.length_range()[1], frequencies, seed)
    result = np.empty(len(centers))

    def fill(start: int, stop: int) -> None:
        means = len(vocabulary.items) * chances(centers.part(start, stop))
        tails = core.poisson_surprises(means, sites[start:stop].astype(np.int64) - 1)
        result[start:stop] = len(vocabulary.words) * tails

    runtime.over(fill, len(centers), 1 << 15)
    return result
