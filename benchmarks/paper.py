"""k-modes, the rank form and the sweep."""

import csv
import re
from dataclasses import replace

from benchmarks import data, peers
from benchmarks.harness import WORK, Run, agree, peer, report, rhonet

OUT = WORK / "out.tsv"


def iteration_time(*arguments: object) -> Run:
    """What ten more iterations cost, so that reading, the start and writing do not count."""
    short, long = (
        rhonet("kmodes", *arguments, "--max-iterations", n, "-o", "/dev/null") for n in (1, 11)
    )
    steps = int(re.findall(r"after (\d+) iteration", long.output)[0])
    return Run((long.seconds - short.seconds) / (steps - 1))


def main() -> None:
    words = data.word_list(9, 100_000)
    ours, theirs = (
        rhonet("kmodes", words, "-K", 50, "-o", OUT),
        peer(peers.kmodes_package, words, 50),
    )
    cost = int(re.findall(r"cost (\d+)", ours.output)[0])
    note = f"cost {cost / int(theirs.output):.4f} of the peer's"
    report("`kmodes -K 50`, 100,000 9-mers", ours, "kmodes", theirs, faster=60, note=note)
    whole, tenth = (
        iteration_time(path, "-K", 256) for path in (data.uniprot(), data.word_list(9, 606_377))
    )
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
