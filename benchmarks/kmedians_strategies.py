"""The two tables of docs/kmedians.md: the pruning strategies, and medians against means."""

from functools import partial
from itertools import product

import numpy as np

from benchmarks.harness import THREADS, agree
from benchmarks.kmedians import fastest, planted, profiles_of, spellman
from rhonet_cli.algorithms.kmedians.fitting import Settings, best_run, run_from
from rhonet_cli.algorithms.kmedians.profiles import Profiles
from rhonet_cli.algorithms.kmedians.steps import choose_pruning
from rhonet_cli.runtime import Runtime
from rhonet_core import PRUNINGS

ROWS = 20_000
WIDTHS = (10, 100, 400, 2000)
CLUSTERS = (10, 100, 500)
SEEDS = 5
OUTLIER_SHARE = 0.1
WILD_READING = 20  # a log ratio; the table's own lie within ±7


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(*names):
    print_row(*names)
    print("|---" * len(names) + "|")


def compare_strategies(runtime):
    print_header("Columns", "K", "Iterations", *PRUNINGS, "auto")
    for width, clusters in product(WIDTHS, CLUSTERS):
        profiles = Profiles(profiles_of(planted(ROWS, width, clusters, overlap=1.5)), runtime)
        start, cells, fits = profiles.rows[:clusters], [], []
        for pruning in PRUNINGS:
            fit = partial(run_from, start, profiles, Settings(clusters, pruning=pruning), runtime)
            seconds, run = fastest(fit, repeats=2)
            cells.append(f"{seconds * 1e3:,.0f} ({1 - run.skipped_share:.0%})")
            fits.append(run.fit)
            agree(f"{pruning}'s labels", run.fit.labels.tolist(), fits[0].labels.tolist())
        auto = choose_pruning(profiles, clusters, runtime)
        print_row(f"{width:,}", clusters, fits[0].iterations, *cells, auto)


def with_outliers(values, random):
    """The genes, and after them copies of some with one wild reading each."""
    copies = values[random.choice(len(values), int(OUTLIER_SHARE * len(values)), replace=False)]
    columns = random.integers(values.shape[1], size=len(copies))
    copies[np.arange(len(copies)), columns] = WILD_READING
    return np.concatenate([values, copies])


def tightness(genes, fit):
    """Of the real genes: mean D, mean L1 distance, and the percentage with r under 0.5."""
    centers = fit.centers[fit.labels[: len(genes)]]
    distances = 1 - (genes * centers).sum(axis=1)
    city_block = np.abs(genes - centers).sum(axis=1)
    return distances.mean(), city_block.mean(), 100 * (distances > 0.5).mean()


def center_trial(values, settings, runtime):
    """Tightness when clean, and with outliers."""
    clean = Profiles(profiles_of(values), runtime)
    random = np.random.default_rng(settings.seed)
    spoiled = Profiles(profiles_of(with_outliers(values, random)), runtime)
    before, after = (best_run(profiles, settings, runtime).fit for profiles in (clean, spoiled))
    return *tightness(clean.rows, before), *tightness(clean.rows, after)


def compare_centers(runtime):
    values = spellman()[1]
    measures = ("mean D", "mean L1", "r < 0.5")
    print_header("K", "Center", *measures, *(f"with outliers: {m}" for m in measures))
    forms = ("{:.4f}", "{:.3f}", "{:.1f}%") * 2
    for clusters, center in product((10, 50), ("median", "mean")):
        trials = [
            center_trial(values, Settings(clusters, center, seed=seed), runtime)
            for seed in range(SEEDS)
        ]
        print_row(clusters, center, *map(str.format, forms, np.mean(trials, axis=0)))


def main():
    with Runtime(THREADS, quiet=True) as runtime:
        compare_strategies(runtime)
        print()
        compare_centers(runtime)
