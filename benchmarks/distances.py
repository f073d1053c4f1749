"""Time for one pair, on one thread."""

from collections.abc import Callable
from functools import partial
from timeit import repeat

import numpy as np
from rapidfuzz import distance, process

from benchmarks import data
from benchmarks.harness import Run, agree, report
from rhonet_cli.algorithms.metrics import METRICS
from rhonet_cli.runtime import Runtime
from rhonet_core import Strings

ROWS, COLUMNS = 2000, 20_000


def for_one_pair(call: Callable[[], object]) -> Run:
    return Run(min(repeat(call, number=1, repeat=5)) / ROWS / COLUMNS)


def main() -> None:
    texts = data.word_list(9, 200_000).read_text().split()[: ROWS + COLUMNS]
    words = Strings.from_matrix([list(text.encode()) for text in texts], 5)
    rows, columns = words.part(0, ROWS), words.part(ROWS, len(words))
    with Runtime(1) as runtime:
        rulers = {name: metric.ruler(words, None, runtime) for name, metric in METRICS.items()}
    for name, scorer, target in (
        ("levenshtein", distance.Levenshtein, 5),
        ("lcs", distance.Indel, 4),
    ):

        def ours(name: str = name) -> np.ndarray:
            rulers[name].fill_matrix(rows, columns, matrix := np.empty((ROWS, COLUMNS), np.uint8))
            return matrix

        theirs = partial(
            process.cdist, texts[:ROWS], texts[ROWS:], scorer=scorer.distance, dtype=np.uint8
        )
        agree("differing distances", int((ours() != theirs()).sum()), 0)
        report(f"`{name}`, 9-mers", for_one_pair(ours), "rapidfuzz", for_one_pair(theirs), target)
    times = {
        name: for_one_pair(partial(ruler.nearest, columns, rows)) for name, ruler in rulers.items()
    }
    for name in list(METRICS)[3:]:
        report(f"`{name}`, 9-mers", times[name], "`levenshtein`", times["levenshtein"], at_most=10)
