import kmedians_twin as twin
import numpy as np
import pytest

import rhonet_core
from rhonet_cli.algorithms.kmedians import profiles as profiles_module
from rhonet_cli.algorithms.kmedians.fitting import Settings, run_from
from rhonet_cli.algorithms.kmedians.profiles import Profiles
from rhonet_cli.algorithms.kmedians.steps import PearsonSteps, Search, choose_pruning, memory_needed
from rhonet_cli.errors import DataError
from rhonet_cli.runtime import Runtime

SHAPES = [(300, 3, 2), (600, 7, 70), (400, 16, 16), (500, 33, 37), (270, 130, 9), (40, 20, 40)]


@pytest.fixture
def small_tasks(monkeypatch):
    monkeypatch.setattr(profiles_module, "TASK_CYCLES", 10_000)


@pytest.mark.parametrize("center", ["median", "mean"])
@pytest.mark.parametrize("kind", twin.KINDS)
def test_every_strategy_fits_as_the_twin(kind, center, instruction_set, runtime, small_tasks):
    random = np.random.default_rng(1)
    for count, width, clusters in SHAPES:
        rows = twin.awkward_rows(kind, random, count, width)
        labels, centers, cost = twin.fit(rows, rows[:clusters], center)
        profiles, results = Profiles(rows, runtime), set()
        for pruning in rhonet_core.PRUNINGS:
            settings = Settings(clusters, center, pruning=pruning)
            fit = run_from(rows[:clusters], profiles, settings, runtime).fit
            assert (fit.labels == labels).all(), (pruning, width)
            assert abs(fit.centers - centers).max() < 1e-12
            assert fit.cost == pytest.approx(cost, abs=1e-9)
            results.add((fit.centers.tobytes(), fit.cost, fit.iterations))
        assert len(results) == 1


@pytest.mark.parametrize("pruning", rhonet_core.PRUNINGS)
def test_bounds_survive_any_moves(pruning, instruction_set, runtime, small_tasks):
    """Centers creep, jump, stand still and land on or beside each other."""
    random = np.random.default_rng(2)
    for width, clusters in [(4, 150), (24, 33), (70, 5)]:
        rows = twin.z(twin.blobs(random, 400, width, clusters, 0.5))
        centers = rows[:clusters].copy()
        search = Search(Profiles(rows, runtime), clusters, pruning, runtime)
        for _ in range(40):
            assert (search.labels(centers) == twin.assign(rows, centers)[0]).all()
            steps = random.choice([0, 1e-8, 1e-5, 1e-3, 1e-2], (clusters, 1))
            centers = centers + steps * random.normal(size=centers.shape)
            if random.random() < 0.4:
                centers[random.integers(clusters)] = centers[random.integers(clusters)]
            if random.random() < 0.1:
                centers[random.integers(clusters)] = random.normal(size=width)
            centers = twin.z(centers)


@pytest.mark.parametrize("kind", twin.KINDS)
def test_medians_of_any_size(kind, instruction_set):
    random = np.random.default_rng(3)
    shapes = [(size, 37) for size in (1, 2, 3, 4, 5, 64, 301)] + [(70_000, 3), (1000, 64)]
    with Runtime(1, quiet=True) as runtime:
        for size, width in shapes:
            rows = twin.awkward_rows(kind, random, size, width)
            steps = PearsonSteps(Profiles(rows, runtime), 1, "median", "lloyd", runtime)
            center = steps.update(rows[:1], steps.assign(rows[:1])[0])
            assert abs(center - twin.z(np.median(rows, axis=0))).max() < 1e-14


@pytest.mark.parametrize("center", ["median", "mean"])
def test_a_constant_or_empty_cluster_keeps_its_center(center, runtime):
    rows = twin.z(np.array([[1.0, 2, 4], [-1, -2, -4]]))
    start = twin.z(np.array([[0.0, 1, 0], [0, 1, 0]]))
    fit = run_from(start, Profiles(rows, runtime), Settings(2, center), runtime).fit
    assert fit.labels.tolist() == [0, 0]
    assert (fit.centers == start).all()


@pytest.mark.parametrize("pruning", rhonet_core.PRUNINGS)
def test_the_share_of_distances_skipped(pruning, runtime):
    rows = twin.z(twin.blobs(np.random.default_rng(4), 3000, 40, 20, 0.5))
    run = run_from(rows[:20], Profiles(rows, runtime), Settings(20, pruning=pruning), runtime)
    if pruning == "lloyd":
        assert run.skipped_share == 0
    else:
        assert 0.2 < run.skipped_share <= 1 - 1 / run.fit.iterations


def test_pruning_stays_within_memory(runtime, monkeypatch):
    profiles = Profiles(twin.z(np.random.default_rng(5).normal(size=(5000, 200))), runtime)
    monkeypatch.setattr("rhonet_cli.resources.resident_memory", lambda: 0)
    assert choose_pruning(profiles, 500, runtime) == "drift"
    runtime.memory += (
        memory_needed(profiles, 500, "drift", runtime.threads) - 1 - runtime.spare_memory()
    )
    assert choose_pruning(profiles, 500, runtime) == "hamerly"
    with pytest.raises(DataError, match="--pruning elkan needs"):
        PearsonSteps(profiles, 500, "median", "elkan", runtime)
