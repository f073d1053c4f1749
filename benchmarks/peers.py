"""The peers' runs. Each returns the seconds that count, and an answer to check ours against."""

import csv
import gzip
from collections import Counter
from functools import cache
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks import data
from benchmarks.harness import THREADS, Run, peer


def symscan_within(path: str, length: str, radius: str, metric: str) -> tuple[float, int]:
    import symscan

    words = data.windows(path, int(length))
    start = perf_counter()
    pairs = symscan.get_neighbors_within(words, int(radius), metric)
    return perf_counter() - start, len(pairs[0])


@cache
def symscan_on_sample(radius: int, length: int = 9, metric: str = "levenshtein") -> Run:
    return peer(symscan_within, data.uniprot(), length, radius, metric)


def symscan_repertoire(path: str) -> tuple[float, int]:
    import symscan

    with gzip.open(path, "rt") as file:
        found = dict.fromkeys(row["cdr3aa"] for row in csv.DictReader(file, delimiter="\t"))
    words = [word for word in found if word.isalpha()]
    start = perf_counter()
    pairs = symscan.get_neighbors_within(words, 2)
    return perf_counter() - start, len(pairs[0])


def symscan_across(path: str, dictionary: str) -> tuple[float, int]:
    """The answer is the number of words that are near a center."""
    import symscan

    words = data.windows(path, 9)
    centers = [line.split("\t")[1] for line in Path(dictionary).read_text().splitlines()[1:]]
    start = perf_counter()
    pairs = symscan.get_neighbors_across(words, centers, 2)
    return perf_counter() - start, len(set(pairs[0].tolist()))


def counter(path: str, output: str) -> tuple[float, int]:
    """Writes the repeated words, the commonest first. The seconds are those of counting alone."""
    start = perf_counter()
    counts: Counter[str] = Counter()
    for _, text in data.records(path):
        counts.update(text[i : i + 9] for i in range(len(text) - 8))
    seconds = perf_counter() - start
    repeated = sorted((-n, word) for word, n in counts.items() if n > 1 and "X" not in word)
    with open(output, "w") as file:
        file.writelines(f"{word}\t{-n}\n" for n, word in repeated)
    return seconds, len(repeated)


def rapidfuzz_all_pairs(path: str, radius: str) -> tuple[float, int]:
    """Each pair once, in strips, since the whole matrix would not fit in memory."""
    from rapidfuzz import distance, process

    words, seconds, pairs = Path(path).read_text().split(), 0.0, 0
    for first in range(0, len(words), 4000):
        start = perf_counter()
        strip = process.cdist(
            words[first : first + 4000],
            words[first:],
            scorer=distance.Levenshtein.distance,
            score_cutoff=int(radius),
            dtype=np.uint8,
            workers=THREADS,
        )
        seconds += perf_counter() - start
        rows, columns = np.divmod(np.flatnonzero(strip <= int(radius)), strip.shape[1])
        pairs += int((columns > rows).sum())
    return seconds, pairs


def kmodes_package(path: str, clusters: str) -> tuple[float, int]:
    from kmodes.kmodes import KModes

    letters = np.array([list(word.encode()) for word in Path(path).read_text().split()])
    start = perf_counter()
    model = KModes(int(clusters), init="Cao", n_init=1).fit(letters)
    return perf_counter() - start, int(model.cost_)


def numpy_rank_form(path: str, size: str, density: str) -> tuple[float, int]:
    """Two clusters of Mushroom, without F0 and F1. The answer is the number of rows left."""
    cells = np.loadtxt(path, "S1", delimiter=",").view(np.uint8)[:, 1:]
    start = perf_counter()
    rows = [(cells != cells[0]).sum(axis=1)]
    for _ in range(int(size)):
        rows.append((cells != cells[np.min(rows[1:] or rows, axis=0).argmax()]).sum(axis=1))
    matrix, window = np.array(rows[1:]), int(float(density) * len(cells) + 1e-9)
    for _ in range(2):
        if count := matrix.shape[1]:
            width = min(window, count)
            ranks = matrix.argsort(axis=1, kind="stable").argsort(axis=1)
            lows = np.clip(ranks - window // 2, 0, count - width)[:, :, None]
            boxes = (
                ((ranks >= lows[:, i]) & (ranks < lows[:, i] + width)).all(0) for i in range(count)
            )
            matrix = matrix[:, ~max(boxes, key=np.count_nonzero)]
    return perf_counter() - start, matrix.shape[1]
