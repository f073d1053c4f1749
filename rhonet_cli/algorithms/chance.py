"""E-values: how many entries with so many sites the letter frequencies alone would give.

A center's first site is a given. The others are taken to be Poisson, with the chance that a random
window falls in its ball. That chance is overestimated, so e-values err on the high side.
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
    ways = np.zeros(min(edits // 2 if metric.edits == "indels" else edits, length) + 1)
    if metric.edits == "substitutions":
        ways[-1] = 1
    elif metric.edits == "indels":
        lost = len(ways) - 1
        ways[-1] = comb(length, lost) if metric.ordered else perm(length, length - lost)
    else:
        for moved in range(min(edits // 2, length) + 1):  # deleted, with a letter put in elsewhere
            lost = min(edits - moved, length)
            ways[lost] += comb(lost, moved) * comb(length, moved)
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
        tails = core.poisson_tails(means, sites[start:stop].astype(np.int64) - 1)
        result[start:stop] = len(vocabulary.words) * tails

    runtime.over(fill, len(centers), 1 << 15)
    return result
