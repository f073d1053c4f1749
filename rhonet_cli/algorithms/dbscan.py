"""DBSCAN, after Ester et al., on the radius form's neighbors."""

import threading

import numpy as np

import rhonet_core as core
from rhonet_cli.algorithms.clustering import Clustering
from rhonet_cli.algorithms.neighborhood import Neighborhood
from rhonet_cli.algorithms.neighbors import Search
from rhonet_cli.algorithms.placing import NOWHERE
from rhonet_cli.algorithms.radius_form import Rule, in_order
from rhonet_cli.algorithms.vocabulary import Vocabulary
from rhonet_cli.runtime import Array, Runtime


def chain_balls(vocabulary: Vocabulary, search: Search, rule: Rule, runtime: Runtime) -> Clustering:
    runtime.require_memory(80 * len(vocabulary.words), "DBSCAN on these words")
    neighborhood, lock = Neighborhood(vocabulary, search, runtime), threading.Lock()
    balls = neighborhood.balls
    heavy = np.flatnonzero(balls.weights >= rule.min_count)
    cores = runtime.call(lambda: in_order(heavy, balls, rule))
    # A core word goes by its rank, and a chain by its best rank, which is its center's.
    ranks = np.full(len(balls.counts), NOWHERE, np.uint32)
    ranks[cores] = parents = np.arange(len(cores), dtype=np.uint32)

    def link(pairs: Array) -> None:
        ranked = ranks.take(pairs)
        with lock:
            core.link_chains(ranked, parents)

    neighborhood.each_pair(link, "linking core words")
    centers = cores[core.number_chains(parents)][: rule.clusters]
    labels = np.full(len(ranks), NOWHERE, np.uint32)
    labels[cores] = parents

    def border(pairs: Array) -> None:
        outside = ranks.take(pairs) == NOWHERE
        sides = np.flatnonzero(outside & ~outside[:, ::-1])
        words, clusters = pairs.take(sides), labels.take(pairs.take(sides ^ 1))
        with lock:
            np.minimum.at(labels, words, clusters)

    if len(cores) < len(ranks):
        neighborhood.each_pair(border, "attaching border words")
    labels = np.where(labels < len(centers), labels + np.uint32(1), np.uint32(0))
    return Clustering(labels, vocabulary.words.take(centers), centers)
