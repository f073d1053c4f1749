"""Batch k-modes, after Huang, weighted by count and under any distance."""

from dataclasses import dataclass

import numpy as np

import rhonet_core as core
from rhonet_cli.algorithms.clustering import Clustering
from rhonet_cli.algorithms.iteration import Fit, iterate
from rhonet_cli.algorithms.metrics import letter_numbers, require_one_length
from rhonet_cli.algorithms.neighbors import Side
from rhonet_cli.algorithms.neighbors.net import farthest_first
from rhonet_cli.algorithms.placing import nearest_centers
from rhonet_cli.algorithms.vocabulary import Vocabulary
from rhonet_cli.errors import DataError
from rhonet_cli.runtime import Array, Runtime, even_runs
from rhonet_core import Ruler, Strings

STARTS = ("cao", "first", "farthest", "random")
CHUNK = 1 << 14


def column_modes(
    words: Strings, counts: Array, labels: Array, modes: Array, runtime: Runtime
) -> float:
    """Set each cluster's row of `modes` to its commonest letters.

    Returns the mismatches summed over all pairs of occurrences within a cluster.
    """
    order, bounds = runtime.call(lambda: core.group_by_label(labels, len(modes)))

    def tally(run: tuple[int, int]) -> float:
        first, last = run
        members = order[bounds[first] : bounds[last]]
        return core.tally_columns(
            words.take(members), counts.take(members), bounds[first : last + 1], modes[first:last]
        )

    return sum(runtime.map(tally, even_runs(bounds, 2 * CHUNK)))


@dataclass
class ModeSteps:
    words: Strings
    counts: Array
    ruler: Ruler
    runtime: Runtime

    def assign(self, centers: Array, /) -> tuple[Array, float]:
        spelled = Strings.from_matrix(centers, self.words.bits)
        labels, distances = nearest_centers(self.words, spelled, self.ruler, self.runtime)
        return labels, float(np.multiply(distances, self.counts, out=distances).sum())

    def update(self, centers: Array, labels: Array, /) -> Array:
        modes = centers.copy()
        column_modes(self.words, self.counts, labels, modes, self.runtime)
        return modes


def _cao(steps: ModeSteps, size: int) -> list[int]:
    """After Cao et al.: the densest word, then each time the most dense-times-distant one."""
    words, densities = steps.words, np.zeros(len(steps.words))
    for column in words.matrix().T:
        letters = letter_numbers(column, words).astype(np.intp)
        densities += np.bincount(letters, steps.counts).take(letters)
    # A word's score only falls, so a block of words catches up with the centers only when it leads.
    order = np.argsort(-densities, kind="stable")
    starts = range(0, len(words), CHUNK // 4)
    blocks = [order[start : start + CHUNK // 4] for start in starts]
    gaps = [np.full(len(block), np.inf) for block in blocks]
    scores, seen, chosen = np.full(len(blocks), np.inf), [0] * len(blocks), [int(order[0])]
    while len(chosen) < size:
        best = int(scores.argmax())
        block = blocks[best]
        if behind := chosen[seen[best] :]:
            distances = steps.ruler.nearest(words.take(block), words.take(behind))[1]
            gaps[best] = np.where(
                (block[:, None] == behind).any(axis=1), -1, np.minimum(gaps[best], distances)
            )
            seen[best], scores[best] = len(chosen), (densities[block] * gaps[best]).max()
        else:
            chosen.append(int(block[(densities[block] * gaps[best]).argmax()]))
    return chosen


def k_modes(
    vocabulary: Vocabulary,
    ruler: Ruler,
    size: int,
    start: str,
    seed: int,
    max_iterations: int,
    runtime: Runtime,
) -> tuple[Clustering, Fit]:
    side = Side(vocabulary.words, vocabulary.kept)
    words, kept = side.strings(), side.numbers()
    require_one_length(words, "kmodes")
    if size > len(words):
        raise DataError(f"-K {size} is more than the {len(words):,} distinct words. Lower -K.")
    runtime.require_memory(64 * len(words), "kmodes on these words")
    steps = ModeSteps(words, vocabulary.counts[kept], ruler, runtime)
    if start == "cao":
        centers = words.take(_cao(steps, size))
    elif start == "random":
        centers = words.take(np.random.default_rng(seed).choice(len(words), size, replace=False))
    else:
        appearing = vocabulary.words.take(vocabulary.by_appearance(runtime))
        centers = appearing.part(0, size)
        if start == "farthest":
            net = farthest_first(appearing, size, ruler, runtime)
            centers = appearing.take([member for member, _ in net])
    fit = iterate(steps, centers.matrix().astype(np.uint32), max_iterations, runtime)
    labels = np.zeros(len(vocabulary.words), np.uint32)
    labels[kept] = fit.labels + 1
    return Clustering(labels, Strings.from_matrix(fit.centers, words.bits)), fit
