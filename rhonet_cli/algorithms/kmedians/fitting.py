"""A whole k-medians run: starts, fits, and the best of them."""

from dataclasses import dataclass

import numpy as np

from rhonet_cli.algorithms.iteration import Fit, iterate
from rhonet_cli.algorithms.kmedians.profiles import Profiles
from rhonet_cli.algorithms.kmedians.starts import STARTS, k_means
from rhonet_cli.algorithms.kmedians.steps import PearsonSteps
from rhonet_cli.runtime import Array, Runtime

MOST_DEFAULT_RESTARTS = 10
RESTART_BUDGET = 200e6  # of restart_count's work: about half a second on two cores
LEAD_IN_ITERATIONS = 50


@dataclass(frozen=True)
class Settings:
    clusters: int
    center: str = "median"
    init: str = "bradley-fayyad"
    restarts: int | None = None
    max_iterations: int = 100
    pruning: str = "auto"
    seed: int = 0


@dataclass(frozen=True)
class Run:
    fit: Fit
    pruning: str  # what `auto` became
    measured: int  # row-to-center distances

    @property
    def skipped_share(self) -> float:
        fit = self.fit
        return 1 - self.measured / (fit.iterations * len(fit.labels) * len(fit.centers))


def run_from(start: Array, profiles: Profiles, settings: Settings, runtime: Runtime) -> Run:
    steps = PearsonSteps(profiles, len(start), settings.center, settings.pruning, runtime)
    fit = iterate(steps, start, settings.max_iterations, runtime)
    return Run(fit, steps.pruning, steps.search.nearest.measured)


def restart_count(profiles: Profiles, settings: Settings) -> int:
    """By default, as many as take no time to speak of. That depends on the shape alone."""
    if settings.restarts or settings.init == "first":
        return settings.restarts or 1
    work = profiles.count * (profiles.width + 32) * (settings.clusters + 20)
    return max(1, min(MOST_DEFAULT_RESTARTS, int(RESTART_BUDGET / work)))


def best_run(profiles: Profiles, settings: Settings, runtime: Runtime) -> Run:
    """The run with the least summed distance. More restarts add to the same first runs."""
    random = np.random.default_rng(settings.seed)

    def run() -> Run:
        start = STARTS[settings.init](profiles, settings.clusters, random, runtime)
        if settings.init == "bradley-fayyad" and settings.center == "median":
            # Their start is made for k-means. Means lower the sum at every step, where medians
            # stall, so the medians take over from them.
            start = k_means(profiles, start, runtime, LEAD_IN_ITERATIONS, "k-means").centers
        return run_from(start, profiles, settings, runtime)

    runs = (run() for _ in range(restart_count(profiles, settings)))
    return min(runs, key=lambda run: run.fit.cost)
