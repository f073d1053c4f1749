"""The balls of the words that remain, whether their pairs are stored or must be searched again."""

import gc
from dataclasses import replace
from functools import cached_property

import numpy as np

import rhonet_core as core
from rhonet_cli.algorithms.neighbors import Search, Side, find_pairs
from rhonet_cli.algorithms.neighbors.problem import Sink
from rhonet_cli.algorithms.pair_store import PairStore, TooManyPairs
from rhonet_cli.algorithms.vocabulary import CHUNK, Vocabulary
from rhonet_cli.runtime import Array, Runtime

# Above this many pairs none is stored, so that memory stays linear in the words.
PAIRS_PER_WORD, PAIRS_IN_ANY_CASE = 128, 1 << 24
BALL_BYTES = 13  # for each word
# Lists are made for a tier of words at a time: at least, at most, and at most for each word.
LEAST_LIST_BYTES, LIST_BYTES, LIST_BYTES_PER_WORD = 16 << 20, 384 << 20, 9
RESURVEY = 0.6  # without stored pairs, weigh all again when this share of the words is left


class Neighborhood:
    def __init__(self, vocabulary: Vocabulary, search: Search, runtime: Runtime) -> None:
        self.vocabulary, self.search, self.runtime = vocabulary, search, runtime
        self._remaining = Side(vocabulary.words, vocabulary.kept, in_order=True)
        self._least_list_bytes = LEAST_LIST_BYTES + 2 * len(vocabulary.words)
        # What the peel will need; the search's own memory is free again by then.
        self._needed = BALL_BYTES * len(vocabulary.words) + self._least_list_bytes
        if search.ruler.radius >= 1 or search.metric.scale != "none":
            runtime.require_memory(self._needed, "Clustering these words")
        self._store = self._try_to_store()
        self._surveyed = self._freed = 0

    def _try_to_store(self) -> PairStore | None:
        most = max(PAIRS_PER_WORD * len(self._remaining), PAIRS_IN_ANY_CASE)
        store = PairStore(most, self._needed + (self.runtime.memory >> 3), self.runtime)
        try:
            find_pairs(self.search, self._remaining, None, store.add, self.runtime)
            return store
        except TooManyPairs:
            del store
        gc.collect()  # the exception's frames hold the pairs and the index in a cycle
        return None

    @property
    def has_no_pairs(self) -> bool:
        return self._store is not None and not self._store.count

    @cached_property
    def balls(self) -> core.Balls:
        """Each word's weight and degree, exact at first."""
        counts, kept = self.vocabulary.counts, self.vocabulary.kept
        self.runtime.require_memory(self._needed, "Clustering these words")
        self._needed = self._least_list_bytes
        balls = core.Balls(counts)
        self.runtime.over(balls.start, len(counts), CHUNK)
        if kept is not None:
            is_kept = np.zeros(len(counts), bool)
            is_kept[kept] = True
            np.multiply(balls.marks, is_kept, out=balls.marks)
            np.multiply(balls.weights, is_kept, out=balls.weights)
        self.each_pair(balls.add_pairs, "weighing balls")
        self._surveyed = len(self._remaining)
        return balls

    def each_pair(self, sink: Sink, stage: str | None = None) -> None:
        if self._store is None:
            find_pairs(self.search, self._remaining, None, sink, self.runtime)
        else:
            self._store.replay(sink, stage)

    def refresh(self, tier: Array, weights: Array) -> None:
        """Take note of the words that have been removed, and of what `tier` is now known to weigh."""
        balls = self.balls
        if self._store is not None:
            before, remaining = self._store.count, np.packbits(balls.marks, bitorder="little")
            self._store.keep(lambda pairs: balls.drop_pairs(pairs, remaining))
            self._freed += 8 * (before - self._store.count)
            return
        balls.weights[tier] = np.minimum(balls.weights[tier], weights)
        self._remaining = replace(
            self._remaining, ids=np.flatnonzero(balls.marks).astype(np.uint32)
        )
        if len(self._remaining) > RESURVEY * self._surveyed:
            np.minimum(balls.degrees, len(self._remaining), out=balls.degrees)
        else:
            self._surveyed, self._store = len(self._remaining), self._try_to_store()
            self.runtime.over(balls.forget_pairs, len(balls.counts), CHUNK)
            self.each_pair(balls.add_pairs)

    def list_bytes(self) -> int:
        """How much memory the next tier may take."""
        if self._freed or self.runtime.spare_memory() < 2 * LIST_BYTES:
            core.release_free_memory()
        wanted = max(LIST_BYTES, LIST_BYTES_PER_WORD * len(self.vocabulary.words)) + self._freed
        allowed = self.runtime.spare_memory() * (3 if self._store else 2) // 4
        return max(min(wanted, allowed, 1 << 33), LEAST_LIST_BYTES // 2)

    def lists(self, words: Array) -> tuple[Array, Array]:
        """The neighbors of words[i] are lists[spans[i, 0] : spans[i, 1]]."""
        balls, spans = self.balls, np.empty((len(words), 2), np.uint32)
        listed = np.zeros(len(balls.counts) // 8 + 1, np.uint8)
        lists = np.empty(balls.open_lists(words, spans, listed) + 1, np.uint32)
        stored = self._store is not None

        def fill(pairs: Array) -> None:
            balls.fill_lists(pairs, listed, lists, both_ways=stored)

        if stored:
            self.each_pair(fill)
        else:
            tier = Side(self._remaining.words, words)
            find_pairs(self.search, tier, self._remaining, fill, self.runtime)
        self.runtime.over(lambda a, b: balls.close_lists(words[a:b], spans[a:b]), len(words), CHUNK)
        return spans, lists
