"""The radius form: remove the best ball, exactly, until none is heavy enough.

The peel needs a word's neighbors only when that word's turn comes, and most words are removed
before it does. So it takes the words in tiers, the best first, as many as there is room for.
"""

from dataclasses import dataclass

import numpy as np

import rhonet_core as core
from rhonet_cli.algorithms.clustering import Clustering, by_falling_count, take_words
from rhonet_cli.algorithms.neighborhood import Neighborhood
from rhonet_cli.algorithms.neighbors import Search, Side
from rhonet_cli.algorithms.vocabulary import CHUNK, Vocabulary
from rhonet_cli.runtime import Array, Runtime

TIER_WORD_BYTES = 44  # in the tier's arrays and the queue
SAMPLE = 1 << 16

Floor = tuple[int, int, int]  # weight, count, word
NO_FLOOR = (-1, -1, 0)


@dataclass(frozen=True)
class Rule:
    """Which ball is next, and when to stop."""

    order: str
    min_count: int
    clusters: int | None = None


def in_order(words: Array, balls: core.Balls, rule: Rule) -> Array:
    """`words`, the best center first."""
    keys = [-balls.counts[words], -balls.weights[words]]
    ordered: Array = words[np.lexsort([words, *(keys[::-1] if rule.order == "count" else keys)])]
    return ordered


def _cut(words: Array, balls: core.Balls, rule: Rule, room: float) -> Floor:
    """The last of the best `words` whose lists fit `room`."""
    words = in_order(words, balls, rule)
    sizes = np.cumsum(TIER_WORD_BYTES + 4 * balls.degrees[words].astype(np.int64))
    if not len(words) or sizes[-1] <= room:
        return NO_FLOOR
    last = words[max(int(np.searchsorted(sizes, room)) - 1, 0)]
    return int(balls.weights[last]), int(balls.counts[last]), int(last)


def _words_above(
    floor: Floor, balls: core.Balls, rule: Rule, runtime: Runtime
) -> tuple[Array, int]:
    """The words that may be centers and rank at least at `floor`, and the bytes that they need."""

    def choose(start: int, stop: int) -> tuple[Array, int]:
        weights, counts = balls.weights[start:stop], balls.counts[start:stop]
        chosen = weights >= rule.min_count
        if floor != NO_FLOOR:
            keys = [(counts, floor[1]), (weights, floor[0])]
            above = np.arange(start, stop) <= floor[2]
            for values, least in keys[::-1] if rule.order == "count" else keys:
                above = (values > least) | (values == least) & above
            chosen &= above
        places = np.flatnonzero(chosen)
        size = TIER_WORD_BYTES * len(places) + 4 * int(balls.degrees[start:stop].take(places).sum())
        return (places + start).astype(np.uint32), size

    parts, sizes = zip(*runtime.over(choose, len(balls.counts), CHUNK // 4), strict=True)
    return np.concatenate(parts), sum(sizes)


def _next_tier(neighborhood: Neighborhood, rule: Rule, runtime: Runtime) -> tuple[Array, Floor]:
    balls, room = neighborhood.balls, neighborhood.list_bytes()
    sample = Side(neighborhood.vocabulary.words).sample(SAMPLE).numbers()
    share = len(sample) / len(balls.counts)
    floor = _cut(sample[balls.weights[sample] >= rule.min_count], balls, rule, 0.9 * room * share)
    tier, size = _words_above(floor, balls, rule, runtime)
    if size > room:  # the sample missed some hubs
        floor = runtime.call(lambda: _cut(tier, balls, rule, room))
        tier, _ = _words_above(floor, balls, rule, runtime)
    return by_falling_count(tier, balls.counts, runtime), floor


def _peel(neighborhood: Neighborhood, rule: Rule, runtime: Runtime) -> tuple[Array, Array]:
    """Each word's weight, or minus its cluster; and the centers."""
    balls, centers = neighborhood.balls, np.zeros(0, np.uint32)
    most = rule.clusters or len(balls.counts)

    def peel_tier() -> tuple[Array, Floor]:
        tier, floor = _next_tier(neighborhood, rule, runtime)
        (spans, lists), weights = neighborhood.lists(tier), np.empty(len(tier), np.int64)
        runtime.over(
            lambda a, b: balls.weights.take(tier[a:b], out=weights[a:b], mode="clip"),
            len(tier),
            CHUNK // 4,
        )
        removed, bounds = runtime.call(
            lambda: core.peel(
                balls,
                tier,
                weights,
                spans,
                lists,
                floor=floor,
                by_count=rule.order == "count",
                min_count=rule.min_count,
                most_clusters=most - len(centers),
            )
        )

        def record(start: int, stop: int) -> None:
            balls.record_clusters(removed, bounds[start : stop + 1], len(centers) + start + 1)

        runtime.over(record, len(bounds) - 1, CHUNK // 16)
        return removed.take(bounds[:-1]), floor

    with runtime.progress("peeling", unit="cluster") as advance:
        while True:
            found, floor = peel_tier()
            centers = np.concatenate([centers, found])
            advance(len(found))
            if floor == NO_FLOOR or len(centers) == most:
                return balls.weights, centers
            neighborhood.refresh()


def _commonest(vocabulary: Vocabulary, rule: Rule, runtime: Runtime) -> Array:
    """The centers, where every ball is one word."""
    counts, kept = vocabulary.counts, vocabulary.kept

    def choose(start: int, stop: int) -> Array:
        if kept is not None:
            own: Array = kept[start:stop][counts[kept[start:stop]] >= rule.min_count]
            return own
        return (start + np.flatnonzero(counts[start:stop] >= rule.min_count)).astype(np.uint32)

    runtime.require_memory(8 * len(counts), "clustering these words")
    parts = runtime.over(choose, len(counts if kept is None else kept), CHUNK // 2)
    enough = np.concatenate([np.zeros(0, np.uint32), *parts])
    runtime.require_memory(4 * len(counts) + 32 * len(enough), "clustering these words")
    return by_falling_count(enough, counts, runtime)[: rule.clusters]


def peel_balls(vocabulary: Vocabulary, search: Search, rule: Rule, runtime: Runtime) -> Clustering:
    neighborhood, counts = Neighborhood(vocabulary, search, runtime), vocabulary.counts
    labels = np.zeros(len(counts), np.uint32)
    if neighborhood.has_no_pairs:  # every ball is one word
        centers = _commonest(vocabulary, rule, runtime)

        def number(start: int, stop: int) -> None:
            labels[centers[start:stop]] = np.arange(start + 1, stop + 1, dtype=np.uint32)

        runtime.over(number, len(centers), CHUNK // 4)
    else:
        weights, centers = _peel(neighborhood, rule, runtime)
        del neighborhood

        def label(start: int, stop: int) -> None:
            labels[start:stop] = np.maximum(-weights[start:stop], 0)

        runtime.over(label, len(labels), CHUNK // 4)
    return Clustering(labels, take_words(vocabulary.words, centers, runtime), centers)
