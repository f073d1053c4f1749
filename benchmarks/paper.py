"""k-modes, the rank form and the sweep."""

import csv
import re
from dataclasses import replace
from timeit import repeat

from benchmarks import data, peers
from benchmarks.harness import THREADS, WORK, Run, agree, peer, report, rhonet
from rhonet_cli.algorithms.kmodes import ModeSteps
from rhonet_cli.algorithms.metrics import METRICS
from rhonet_cli.algorithms.neighbors import Side
from rhonet_cli.algorithms.vocabulary import count_words
from rhonet_cli.files.reading import InputOptions, read_dataset
from rhonet_cli.runtime import Runtime

OUT = WORK / "out.tsv"


def one_iteration(path: str) -> tuple[float, int]:
    """An assignment and an update for 256 centers. The answer is the number of words."""
    with Runtime(THREADS, quiet=True) as runtime:
        vocabulary = count_words(read_dataset(InputOptions((path,)), runtime), runtime)
        words = vocabulary.words
        steps = ModeSteps(
            words, vocabulary.counts, METRICS["hamming"].ruler(words, None, runtime), runtime
        )
        centers = Side(words).sample(256).strings().matrix().astype("u4")
        times = repeat(lambda: steps.update(centers, steps.assign(centers)[0]), number=1, repeat=5)
    return min(times), len(words)


def main() -> None:
    words = data.word_list(9, 100_000)
    ours, theirs = (
        rhonet("kmodes", words, "-K", 50, "-o", OUT),
        peer(peers.kmodes_package, words, 50),
    )
    cost = int(re.findall(r"cost (\d+)", ours.output)[0])
    note = f"cost {cost / int(theirs.output):.4f} of the peer's"
    report("`kmodes -K 50`, 100,000 9-mers", ours, "kmodes", theirs, faster=60, note=note)
    paths = (data.uniprot(), data.word_list(9, 606_377))
    whole, tenth = (Run(peer(one_iteration, path).seconds) for path in paths)
    report("`kmodes -K 256`, an iteration", whole, "a tenth of the words", tenth, at_most=12)
    large, small = (
        rhonet("cluster", data.word_list(9, count), "-n", 3, "--density", 0.1, "-K", 10, "-o", OUT)
        for count in (1_000_000, 100_000)
    )
    report("rank form, 1,000,000 words", large, "100,000", small, at_most=20)
    mushroom = data.public("mushroom.data")
    ours = rhonet("sweep", mushroom, "--no-header", "--ignore-column", 1, "-K", 2, "-o", OUT)
    with open(OUT) as file:
        settings = list(csv.DictReader(file, delimiter="\t"))
    timed = []
    for row in settings[::19]:  # every net size, and densities from low to high
        timed.append(peer(peers.numpy_rank_form, mushroom, row["net_size"], row["density"]))
        agree("unclustered rows", round(float(row["unclustered"]) * 8124), int(timed[-1].output))
    theirs = replace(
        timed[0], seconds=sum(run.seconds for run in timed) * len(settings) / len(timed)
    )
    note = f"from {len(timed)} of {len(settings)} settings"
    report("`sweep`, Mushroom", ours, "NumPy", theirs, faster=50, note=note)
