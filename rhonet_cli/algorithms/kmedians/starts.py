"""The first centers."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

import rhonet_core
from rhonet_cli.algorithms.iteration import Fit, iterate
from rhonet_cli.algorithms.kmedians.profiles import Profiles
from rhonet_cli.algorithms.kmedians.steps import PearsonSteps, nearest_centers
from rhonet_cli.runtime import Array, Runtime

if TYPE_CHECKING:
    from numpy.random import Generator

SAMPLES = 10  # Bradley and Fayyad's J
SAMPLE_ROWS_PER_CLUSTER = (4, 100)  # the least and the most; between them, a tenth of the rows
SAMPLE_ITERATIONS = 20
SIDE_BY_SIDE_CELLS = 100_000  # smaller fits spend their time waiting for the GIL
CANDIDATES = 32  # weighed between two passes over the rows

Picker = Callable[[Profiles, Array], list[int]]


def first(profiles: Profiles, clusters: int, random: "Generator", runtime: Runtime) -> Array:
    return profiles.rows[:clusters].copy()


def farthest(profiles: Profiles, clusters: int, random: "Generator", runtime: Runtime) -> Array:
    """Gonzalez: a random row, then each time the row farthest from its nearest center."""
    start = profiles.rows[[random.integers(profiles.count)]]
    return _extend(start, clusters, profiles, _pick_farthest, runtime)


def kmeans_plus_plus(
    profiles: Profiles, clusters: int, random: "Generator", runtime: Runtime
) -> Array:
    """Arthur and Vassilvitskii: draw each row in proportion to D, which is a squared chord."""

    def pick(profiles: Profiles, gaps: Array) -> list[int]:
        # Draw by the gaps of the last pass, and accept by how much of the gap is left since.
        # That is the same distribution as a pass for each center.
        running = np.cumsum(gaps)
        drawn = np.searchsorted(running, running[-1] * (1 - random.random(CANDIDATES)))
        rows, left = profiles.rows[drawn], gaps[drawn]
        picks: list[int] = []
        for i, threshold in enumerate(gaps[drawn] * random.random(CANDIDATES)):
            if left[i] > threshold or not picks:
                picks.append(int(drawn[i]))
                left = np.minimum(left, _distances_to(rows, i))
        return picks

    start = profiles.rows[[random.integers(profiles.count)]]
    return _extend(start, clusters, profiles, pick, runtime)


def bradley_fayyad(
    profiles: Profiles, clusters: int, random: "Generator", runtime: Runtime
) -> Array:
    """Run k-means on samples, then on their pooled centers from each sample's. Keep the best."""
    least, most = (clusters * rows for rows in SAMPLE_ROWS_PER_CLUSTER)
    size = min(max(profiles.count // SAMPLES, least), most, profiles.count)
    samples = np.resize(random.permutation(profiles.count), (SAMPLES, size))
    seeds = [random.choice(picks, clusters, replace=False) for picks in samples]
    runtime.require_memory(12 * SAMPLES * clusters * profiles.width, "--init bradley-fayyad")
    solutions = np.full((SAMPLES, clusters, profiles.width), np.nan)

    def fit_sample(i: int, threads: Runtime) -> Fit:
        sample = profiles.take(np.sort(samples[i]), threads)
        return k_means(sample, profiles.rows[seeds[i]], threads)

    def fit_pool(i: int, threads: Runtime) -> Fit:
        return k_means(pool, solutions[i], threads)

    shape = (max(size, SAMPLES * clusters), profiles.width, clusters)
    for i, fit in enumerate(_side_by_side(fit_sample, shape, runtime)):
        solutions[i] = fit.centers
    pool = Profiles(solutions.reshape(-1, profiles.width), runtime)
    best = min(_side_by_side(fit_pool, shape, runtime), key=lambda fit: fit.cost)
    # Where most rows are duplicates, the samples may have missed the rest.
    return _extend(_live_centers(best), clusters, profiles, _pick_farthest, runtime)


STARTS = {
    "bradley-fayyad": bradley_fayyad,
    "kmeans++": kmeans_plus_plus,
    "farthest": farthest,
    "first": first,
}


def k_means(
    profiles: Profiles,
    start: Array,
    runtime: Runtime,
    iterations: int = SAMPLE_ITERATIONS,
    stage: str | None = None,
) -> Fit:
    """If clusters end up empty, they start once more from the farthest rows."""

    def run(centers: Array) -> Fit:
        steps = PearsonSteps(profiles, len(start), "mean", "auto", runtime)
        return iterate(steps, centers, iterations, runtime, stage)

    fit = run(start)
    if len(live := _live_centers(fit)) < len(start):
        return run(_extend(live, len(start), profiles, _pick_farthest, runtime))
    return fit


def _side_by_side(
    fit: Callable[[int, Runtime], Fit], shape: tuple[int, int, int], runtime: Runtime
) -> Iterator[Fit]:
    """A small fit's steps are too short to split, so run as many fits at once as memory allows."""
    count, width, clusters = shape
    most_memory = count * (12 * width + 4 * clusters + 200) + 160 * (clusters + 16) * width
    hands = min(runtime.threads, SAMPLES, runtime.spare_memory() // most_memory)

    def fit_apart(i: int) -> Fit:
        with Runtime(runtime.threads // hands, runtime.memory, quiet=True) as threads:
            return fit(i, threads)

    if hands > 1 and count * width >= SIDE_BY_SIDE_CELLS:
        yield from runtime.stream(fit_apart, range(SAMPLES), "starting", ahead=hands - 1)
    else:
        with runtime.progress("starting", SAMPLES) as advance:
            for i in range(SAMPLES):
                yield fit(i, runtime)
                advance(1)


def _live_centers(fit: Fit) -> Array:
    return fit.centers[np.flatnonzero(np.bincount(fit.labels))]


def _extend(
    centers: Array, clusters: int, profiles: Profiles, pick: Picker, runtime: Runtime
) -> Array:
    """Add rows as centers. pick(profiles, each row's D to its nearest center) names some more."""
    batches, missing = [centers], clusters - len(centers)
    gaps = np.full(profiles.count, np.inf)
    while missing:
        labels = nearest_centers(profiles, batches[-1], runtime)
        np.minimum(gaps, profiles.distances(batches[-1], labels, runtime), out=gaps)
        picks = pick(profiles, gaps)[:missing] if gaps.any() else [0] * missing
        batches.append(profiles.rows[picks])
        missing -= len(picks)
    return np.concatenate(batches)


def _pick_farthest(profiles: Profiles, gaps: Array) -> list[int]:
    """Pick among the rows with the widest gaps for as long as no other row can be farther."""
    rank = max(0, len(gaps) - 1 - CANDIDATES)
    cutoff = np.partition(gaps, rank)[rank]
    candidates = np.flatnonzero(gaps > cutoff)
    if not len(candidates):
        return [int(gaps.argmax())]
    rows, left, picks = profiles.rows[candidates], gaps[candidates], []
    while left[i := int(left.argmax())] > cutoff:
        picks.append(int(candidates[i]))
        left = np.minimum(left, _distances_to(rows, i))
    return picks


def _distances_to(rows: Array, i: int) -> Array:
    return rhonet_core.pearson_distances(rows, rows, np.full(len(rows), i, np.int32))
