"""Each index against all the distances, which test_distances.py holds to their twins."""

from random import Random

import numpy as np
import pytest
from samples import AMINO_ACIDS, families, strings

from rhonet_cli.algorithms.metrics import METRICS
from rhonet_cli.algorithms.neighbors import Search, Side, find_pairs, keys, segments
from rhonet_core import Strings

RADII = {"none": [0, 1, 2, 3, 4, 6], "longer": [0, 0.1, 0.2, 0.34, 0.6], "union": [0.1, 0.3, 0.5]}
LENGTHS = [[3], [5], [9], [13], [16], [20], [32], [40], [70], [1, 2, 4], [8, 11, 15], [30, 34, 66]]
INDEXES = [("segments", None), ("net", "letters"), ("net", "farthest")]


def check(words, others, name, radius, index, net, runtime):
    ruler = METRICS[name].ruler(words, None, runtime)
    near = ruler.matrix(words, others or words) <= radius + 1e-9
    search, found = Search(METRICS[name], ruler.within(radius + 1e-9), index, net, 4), []
    find_pairs(search, Side(words, in_order=True), others and Side(others), found.append, runtime)
    pairs = np.concatenate([np.zeros((0, 2), int), *found])
    if others is None:
        pairs, near = np.sort(pairs), np.triu(near, 1)
    assert np.array_equal(np.sort(pairs @ [near.shape[1], 1]), np.flatnonzero(near))
    return search.tally


@pytest.mark.parametrize("seed", range(48))
def test_each_pair_is_found_once(seed, instruction_set, runtime, monkeypatch):
    random = Random(seed)
    name = random.choice(["levenshtein"] * 5 + ["lcs", "hamming"] * 2 + list(METRICS))
    lengths = LENGTHS[seed % len(LENGTHS)][-1 if METRICS[name].shares else 0 :]
    texts = sorted(
        set(families(random, 300, lengths, 5, random.choice(["AC", "ACDE", AMINO_ACIDS])))
    )
    radius = random.choice(RADII["longer" if name == "lin1" else METRICS[name].scale])
    # Keys that cost little are worth having on few words, and then more of them are.
    monkeypatch.setattr(keys, "KEY_COST", random.choice([1, 1000]))
    monkeypatch.setattr(keys, "ENTRY_COST", random.choice([0.05, 1]))
    monkeypatch.setattr(keys, "MOST_KEYS", 40)
    monkeypatch.setattr(segments, "PART_WORDS", 16)
    monkeypatch.setattr(segments, "RUN_WORDS", 40)
    monkeypatch.setattr(segments, "WORKSPACE", 2048)
    for index, net in INDEXES:
        check(strings(texts), None, name, radius, index, net, runtime)
        if not METRICS[name].shares:
            check(strings(texts[::2]), strings(texts[::3]), name, radius, index, net, runtime)


@pytest.mark.parametrize("radius", [0.05, 0.1, 0.25, 0.7])
@pytest.mark.parametrize(("index", "net"), INDEXES[:2])
def test_whole_proteins(index, net, radius, instruction_set, runtime):
    texts = sorted(set(families(Random(3), 80, [25, 60, 130, 300, 330], edits=25)))
    name = "normalized-levenshtein"
    check(strings(texts), None, name, radius, index, net, runtime)
    check(strings(texts[::2]), strings(texts[::3]), name, radius, index, net, runtime)


@pytest.mark.parametrize("radius", [2, 5, 8])
def test_many_tiles_sparse_and_crowded(radius, instruction_set, runtime):
    words = strings(sorted(set(families(Random(4), 3000, [9]))))
    for index, net in INDEXES:
        tally = check(words, None, "levenshtein", radius, index, net, runtime)
        if radius == 2 and net == "letters":
            assert tally.measured < tally.possible / 100


@pytest.mark.parametrize("columns", [12, 90])
@pytest.mark.parametrize("name", ["hamming", "levenshtein"])
def test_rows_with_many_values(name, columns, instruction_set, runtime, monkeypatch):
    monkeypatch.setattr(keys, "KEY_COST", 1)
    random = np.random.default_rng(5)
    rows = random.integers(1, 5000, (20, columns)).repeat(15, axis=0)
    rows = np.where(
        random.random(rows.shape) < 2 / columns, random.integers(1, 5000, rows.shape), rows
    )
    for index, net in INDEXES:
        check(Strings.from_matrix(np.unique(rows, axis=0), 13), None, name, 3, index, net, runtime)


def test_an_error_in_the_sink_ends_the_search(runtime):
    words, metric = strings(sorted(set(families(Random(6), 2000, [9])))), METRICS["levenshtein"]

    def refuse(_pairs):
        raise OverflowError

    search = Search(metric, metric.ruler(words, None, runtime).within(8))
    with pytest.raises(OverflowError):
        find_pairs(search, Side(words), None, refuse, runtime)


@pytest.mark.parametrize("name", ["so", "normalized-levenshtein", "overlap"])
@pytest.mark.parametrize("length", [22, 50])
def test_a_radius_whose_tolerance_ends_at_a_distance(name, length, runtime):
    words = strings(sorted("C" * i + "A" * (length - i) for i in range(length + 1)))
    for distance in (
        METRICS[name].ruler(words, None, runtime).matrix(words.part(0, 1), words)[0, 1:]
    ):
        for index, net in INDEXES[:2]:
            check(words, None, name, float(f"{distance - 1e-9:.15g}"), index, net, runtime)
