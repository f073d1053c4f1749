"""The assignment and update steps, and the choice of a pruning strategy."""

import numpy as np

import rhonet_core
from rhonet_cli.algorithms.kmedians.profiles import Profiles, share
from rhonet_cli.runtime import Array, Runtime
from rhonet_core import ClusterSums, NearestCenters

CENTERS = ("median", "mean")
PRUNINGS = ("auto", *rhonet_core.PRUNINGS)
WIDE_ROW = 128  # columns from which a bound for each center costs less than the distances it saves


class Search:
    """Nearest centers. Each call profits from the bounds that the last one left."""

    def __init__(self, profiles: Profiles, clusters: int, pruning: str, runtime: Runtime) -> None:
        self.profiles, self.clusters, self.runtime = profiles, clusters, runtime
        self.nearest = NearestCenters(profiles.rows, profiles.rough, clusters, pruning)
        self.calls = 0
        self._cycles = profiles.count * (clusters + 16) * (profiles.width + 32) / 32

    def labels(self, centers: Array) -> Array:
        nearest, runtime, count = self.nearest, self.runtime, self.profiles.count
        share(lambda *span: nearest.place(centers, *span), self.clusters, 3 * centers.size, runtime)
        if self.calls and nearest.uses_gaps:
            share(nearest.measure_gaps, self.clusters, centers.size * self.clusters / 32, runtime)
        nearest.begin()
        share(nearest.assign, count, self._cycles, runtime)
        self.calls += 1
        return nearest.labels.copy()


def nearest_centers(profiles: Profiles, centers: Array, runtime: Runtime) -> Array:
    shape = (profiles.count, profiles.width, len(centers))
    needed = NearestCenters.memory_needed(*shape, "lloyd", runtime.threads) + 40 * profiles.count
    runtime.require_memory(needed, "finding the nearest centers")
    return Search(profiles, len(centers), "lloyd", runtime).labels(centers)


def memory_needed(profiles: Profiles, clusters: int, pruning: str, threads: int) -> int:
    """For a fit, but for the median step's scratch, which depends on the clusters' sizes."""
    search = NearestCenters.memory_needed(
        profiles.count, profiles.width, clusters, pruning, threads
    )
    # The sums, and the labels and centers of the iterates that the loop holds.
    return int(search + 48 * profiles.count + 56 * clusters * profiles.width)


def choose_pruning(profiles: Profiles, clusters: int, runtime: Runtime) -> str:
    """The strategy that is usually fastest at this shape, of those that leave memory to spare."""
    spare = runtime.spare_memory()

    def fits(pruning: str, reserve: int = 0) -> bool:
        return memory_needed(profiles, clusters, pruning, runtime.threads) + reserve <= spare

    for_medians = rhonet_core.MEDIAN_BYTES_PER_MEMBER * profiles.count
    if profiles.width >= WIDE_ROW and fits("drift", for_medians):
        return "drift"
    return "hamerly" if fits("hamerly") else "lloyd"


class PearsonSteps:
    """The steps of one fit. An update redoes only the clusters whose members changed."""

    def __init__(
        self, profiles: Profiles, clusters: int, center: str, pruning: str, runtime: Runtime
    ) -> None:
        self.profiles, self.clusters, self.runtime = profiles, clusters, runtime
        self.center = center
        self.pruning = choose_pruning(profiles, clusters, runtime) if pruning == "auto" else pruning
        needed = memory_needed(profiles, clusters, self.pruning, runtime.threads)
        runtime.require_memory(needed, f"clustering with --pruning {self.pruning}")
        self.search = Search(profiles, clusters, self.pruning, runtime)
        self.sums = ClusterSums(profiles.rows, clusters)
        self._labels = np.full(profiles.count, -1, np.int32)

    def assign(self, centers: Array) -> tuple[Array, float]:
        before, after = self._labels, self.search.labels(centers)
        moved = np.flatnonzero(before != after)

        def move(start: int, stop: int) -> None:
            self.sums.move(moved, before, after, start, stop)

        share(move, self.clusters, 2 * len(moved) * self.profiles.width, self.runtime)
        self._labels = after
        return after, self.sums.summed_distance(centers)

    def update(self, centers: Array, labels: Array) -> Array:
        stale = np.flatnonzero((self.sums.changed > 0) & (self.sums.sizes > 0))
        self.sums.changed[:] = 0
        centers = centers.copy()
        if self.center == "median":
            self._write_medians(stale, labels, centers)
        else:
            share(
                lambda start, stop: self.sums.write_means(stale[start:stop], centers),
                len(stale),
                6 * len(stale) * self.profiles.width,
                self.runtime,
            )
        return centers

    def _write_medians(self, stale: Array, labels: Array, centers: Array) -> None:
        profiles, runtime = self.profiles, self.runtime
        members, starts = rhonet_core.group_members(labels, self.sums.sizes)
        stale = stale[np.argsort(-self.sums.sizes[stale], kind="stable")]
        sizes = self.sums.sizes[stale]
        # Each thread's scratch is as long as its largest cluster.
        scratch = rhonet_core.MEDIAN_BYTES_PER_MEMBER * np.cumsum(sizes[: runtime.threads])
        hands = len(scratch)
        if hands and scratch[-1] > 1 << 20:
            runtime.require_memory(scratch[0], "finding medians")
            hands = max(1, int(np.sum(scratch <= runtime.spare_memory())))

        def write(start: int, stop: int) -> None:
            for hand in range(start, stop):  # dealt by size, so the hands are about equal
                dealt = np.ascontiguousarray(stale[hand::hands])
                rhonet_core.write_medians(
                    profiles.rows, profiles.rough, members, starts, dealt, centers
                )

        share(write, hands, (int(sizes.sum()) + 50 * len(stale)) * (profiles.width + 32), runtime)
