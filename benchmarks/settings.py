"""Word lengths, radii and metrics beside the tuned case."""

from math import comb

from benchmarks import data, peers
from benchmarks.harness import Run, agree, describe, peer, rhonet
from benchmarks.words import count_pairs

LENGTHS, RADII = (5, 7, 12, 13, 20, 30), (1, 2, 3)
SHARE = 0.05  # of the UniProt sample above radius 1, so that symscan mostly fits in memory
MOST_VARIANTS = 300  # symscan holds every deletion variant of every word


def cell(length: int, radius: int, metric: str) -> str:
    proteins = data.uniprot() if radius == 1 else data.some_proteins(data.uniprot(), SHARE)
    options = (proteins, "-k", length, "-r", radius, "-m", metric)
    ours = rhonet("dictionary", *options, "-o", "/dev/null", repeats=1)
    text = describe(Run(ours.seconds))
    too_dense = length - radius <= 3  # the pairs alone take gigabytes
    if metric != "lcs" and comb(length, radius) <= MOST_VARIANTS and not too_dense:
        theirs = peer(peers.symscan_within, proteins, length, radius, metric)
        agree("pairs", count_pairs(ours), theirs.output)
        text += f" ({theirs.seconds / ours.seconds:.1f}×)"
    return text


def main() -> None:
    print(f"| Metric | Radius | {' | '.join(f'k = {k}' for k in LENGTHS)} |\n|{'---|' * 8}")
    for metric in ("levenshtein", "hamming", "lcs"):
        for radius in RADII:
            cells = " | ".join(cell(length, radius, metric) for length in LENGTHS)
            print(f"| `{metric}` | {radius} | {cells} |", flush=True)
