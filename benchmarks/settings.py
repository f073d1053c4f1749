"""Word lengths, radii and metrics beside the tuned case."""

from benchmarks import data, peers
from benchmarks.harness import describe, report, rhonet

LENGTHS, RADII, METRICS = (5, 7, 12, 13, 20, 30), (1, 2, 3), ("levenshtein", "hamming", "lcs")
SHARE = 0.05  # of the UniProt sample: at radius 3, symscan needs about 20 GB for this much


def main() -> None:
    proteins = data.some_proteins(data.uniprot(), SHARE)
    for metric in METRICS:
        for length in LENGTHS:
            for radius in RADII:
                options = ("-k", length, "-r", radius, "-m", metric)
                ours = rhonet("dictionary", proteins, *options, "-o", "/dev/null", repeats=1)
                print(options, describe(ours), flush=True)
