"""The balls of the words that remain, whether their pairs are stored or must be searched again."""

import gc
from dataclasses import replace
from functools import cached_property
from queue import SimpleQueue

import numpy as np

import rhonet_core as core
from rhonet_cli.algorithms.neighbors import Search, Side, find_pairs
from rhonet_cli.algorithms.neighbors.net import NetIndex
from rhonet_cli.algorithms.neighbors.problem import Sink, pair_count
from rhonet_cli.algorithms.pair_store import PairStore, TooManyPairs
from rhonet_cli.algorithms.vocabulary import CHUNK, Vocabulary
from rhonet_cli.runtime import Array, Runtime

# Above so many pairs for each word none is stored, so that memory stays linear in the words. A job
# may have more as long as they stay few in all.
PAIRS_PER_WORD, PAIRS_PER_WORD_IF_FEW, FEW_PAIRS = 128, 1024, 1 << 27
BALL_BYTES = 13  # for each word
# Lists are made for a tier of words at a time: at least, at most, and at most for each word.
LEAST_LIST_BYTES, LIST_BYTES, LIST_BYTES_PER_WORD = 16 << 20, 384 << 20, 9
SEARCHED_LIST_BYTES_PER_WORD = 64  # filling these costs about as much as setting a search up


class Neighborhood:
    def __init__(self, vocabulary: Vocabulary, search: Search, runtime: Runtime) -> None:
        self.vocabulary, self.search, self.runtime = vocabulary, search, runtime
        self._remaining = Side(vocabulary.words, vocabulary.kept, in_order=True)
        self._least_list_bytes = LEAST_LIST_BYTES + 2 * len(vocabulary.words)
        # What the peel will need; the search's own memory is free again by then.
        self._needed = BALL_BYTES * len(vocabulary.words) + self._least_list_bytes
        if search.ruler.radius >= 1 or search.metric.scale != "none":
            runtime.require_memory(self._needed, "clustering these words")
        words = len(self._remaining)
        self._most_pairs = max(
            PAIRS_PER_WORD * words, min(PAIRS_PER_WORD_IF_FEW * words, FEW_PAIRS)
        )
        self._store = None if self._is_plainly_dense() else self._try_to_store()
        self._freed = 0

    def _is_plainly_dense(self) -> bool:
        """By a sample, which among very many words would hold too few pairs to tell."""
        possible = pair_count(self._remaining, None)
        if not self._most_pairs < possible < 10_000 * self._most_pairs:
            return False
        trial = NetIndex(self.search, self._remaining, None, self.runtime).trial
        return trial.near * possible > 1.2 * self._most_pairs

    def _try_to_store(self) -> PairStore | None:
        store = PairStore(self._most_pairs, self._needed + (self.runtime.memory >> 3), self.runtime)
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
        """Each word's weight and degree."""
        counts, kept = self.vocabulary.counts, self.vocabulary.kept
        self.runtime.require_memory(self._needed, "clustering these words")
        self._needed = self._least_list_bytes
        balls = core.Balls(counts)
        self.runtime.over(balls.start, len(counts), CHUNK)
        if kept is not None:
            is_kept = np.zeros(len(counts), bool)
            is_kept[kept] = True
            np.multiply(balls.marks, is_kept, out=balls.marks)
            np.multiply(balls.weights, is_kept, out=balls.weights)
        if self._store is None or self._is_crowded(self._store):
            self._weigh(balls, None)
        else:
            self._store.replay(balls.add_pairs, "weighing balls")
        return balls

    def _is_crowded(self, store: PairStore) -> bool:
        """Whether the words are so few, beside their pairs, that threads should tally apart."""
        size = len(self.vocabulary.words)
        return size < min(CHUNK, store.count // 8) and self.runtime.spare_memory() > 128 * size

    def _weigh(self, balls: core.Balls, removed: Side | None) -> None:
        """Weigh the remaining balls anew, or take `removed` out of them."""
        size, ids = len(balls.counts), self._remaining.numbers()
        self.runtime.require_memory(48 * size, "weighing the balls")
        count = min(self.runtime.threads, max(self.runtime.spare_memory() // (48 * size), 1))
        sums = [
            np.full((size, 2), 0, np.int64) for _ in range(count)
        ]  # resident, so the cap sees them
        free: SimpleQueue[Array] = SimpleQueue()
        for part in sums:
            free.put(part)

        def add(pairs: Array) -> None:
            core.tally_pairs(pairs, balls.counts, own := free.get(), both_ways=removed is None)
            free.put(own)

        if removed is None:
            self.each_pair(add, "weighing balls")
        else:
            find_pairs(self.search, self._remaining, removed, add, self.runtime)
        weights, degrees = sum((part[ids] for part in sums), np.zeros((len(ids), 2), int)).T
        if removed is None:
            balls.weights[ids], balls.degrees[ids] = balls.counts[ids] + weights, degrees
        else:
            balls.weights[ids] -= weights
            balls.degrees[ids] -= degrees.astype(np.uint32)

    def each_pair(self, sink: Sink, stage: str | None = None) -> None:
        if self._store is None:
            find_pairs(self.search, self._remaining, None, sink, self.runtime)
        else:
            self._store.replay(sink, stage)

    def refresh(self) -> None:
        """Take the words that have been removed out of the others' balls."""
        balls = self.balls
        if self._store is not None:
            before, remaining = self._store.count, np.packbits(balls.marks, bitorder="little")
            self._store.keep(lambda pairs: balls.drop_pairs(pairs, remaining))
            self._freed += 8 * (before - self._store.count)
            return
        remains = balls.marks[self._remaining.numbers()] > 0
        removed = self._remaining.subset(np.flatnonzero(~remains))
        self._remaining = replace(self._remaining, ids=self._remaining.numbers()[remains])
        self._weigh(balls, removed if 2 * len(removed) < len(self._remaining) else None)
        if balls.degrees[self._remaining.ids].sum() <= self._most_pairs // 2:
            self._store = self._try_to_store()

    def list_bytes(self) -> int:
        """How much memory the next tier may take."""
        if self._freed or self.runtime.spare_memory() < 2 * LIST_BYTES:
            core.release_free_memory()
        wanted = max(LIST_BYTES, LIST_BYTES_PER_WORD * len(self.vocabulary.words)) + self._freed
        if self._store is None:
            wanted = min(wanted, SEARCHED_LIST_BYTES_PER_WORD * len(self._remaining))
        elif 8 * self._store.count < LIST_BYTES // 4 and self._is_crowded(self._store):
            # A few balls remove most words, whose lists are spared; and passes over so few pairs
            # cost little.
            wanted = min(wanted, 2 * self._store.count)
        allowed = self.runtime.spare_memory() * (3 if self._store else 2) // 4
        return max(min(wanted, allowed, 1 << 33), LEAST_LIST_BYTES // 4)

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
