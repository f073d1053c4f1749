"""What the dictionary says of each cluster."""

from dataclasses import dataclass

import numpy as np

import rhonet_core as core
from rhonet_cli.algorithms.clustering import Clustering
from rhonet_cli.algorithms.vocabulary import CHUNK, Vocabulary, text_bounds
from rhonet_cli.dataset import Dataset
from rhonet_cli.runtime import Array, Runtime, even_runs


@dataclass
class Figures:
    counts: Array
    words: Array
    top_words: Array  # by number; any for an empty cluster
    sites: Array
    sequences: Array


def _tally(labels: Array, counts: Array, clusters: int, runtime: Runtime) -> Array:
    """For each cluster: its count, its words, the commonest of them, and that word's count."""
    table = np.zeros((clusters, 4), np.int64)
    # Every task reads all the labels and adds up its own clusters', so a few tasks are enough.
    size = clusters // min(runtime.threads, 8) + 1
    runtime.over(lambda a, b: core.tally_members(labels, counts, a + 1, table[a:b]), clusters, size)
    return table


def _sites(
    dataset: Dataset, vocabulary: Vocabulary, clustering: Clustering, runtime: Runtime
) -> tuple[Array, Array]:
    labels, clusters = clustering.labels, len(clustering.centers)
    if dataset.mode != "windows":
        records = _tally(labels, vocabulary.repeats, clusters, runtime)[:, 0].copy()
        return records, records
    by_position, bounds = vocabulary.by_item(labels, runtime), text_bounds(dataset)
    tallies = np.zeros(clusters + 1, np.int64)

    def tally(span: tuple[int, int]) -> None:
        core.tally_sites(by_position, bounds[span[0] : span[1] + 1], dataset.word_length, tallies)

    runtime.map(tally, even_runs(bounds, CHUNK), "counting sites")
    halves = tallies[1:].view(np.uint32)
    return halves[0::2], halves[1::2]


def cluster_figures(
    dataset: Dataset, vocabulary: Vocabulary, clustering: Clustering, runtime: Runtime
) -> Figures:
    runtime.require_memory(56 * len(clustering.centers), "the dictionary")
    sites, sequences = _sites(dataset, vocabulary, clustering, runtime)
    table = _tally(clustering.labels, vocabulary.counts, len(clustering.centers), runtime)
    counts, words, top_words, _ = table.T
    return Figures(counts, words, top_words, sites, sequences)
