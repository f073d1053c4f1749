"""Every command and output format, on a tiny input, a large one, and skewed ones. No peers."""

import gzip
import shlex
from collections.abc import Callable, Iterable
from itertools import combinations, product
from pathlib import Path
from random import Random

from benchmarks import data
from benchmarks.harness import WORK, describe, rhonet

LETTERS = "ACDEFGHIKLMNPQRSTVWY"

JOBS = [
    "dictionary {in} -o {d}",
    "cluster {in} -o {a} --occurrences /dev/null --centers /dev/null",
    "cluster {in} --nearest",
    "cluster {in} -o {a}.gz",
    "assign {d} {in}",
    "pairs {in}",
    "dbscan {in}",
    "kmodes {in} -K 20",
    "kmedians {in} -K 3",
    "evaluate {a}",
    "sweep {in} --radii 0,1",
    "cluster {in} --density 0.1 -K 2",
    "cluster {in} --whole --identity 0.9",
    "cluster {in} --whole --identity 0.9 --output-format mmseqs",
    "cluster {in} --whole --identity 0.9 --output-format clstr --centers /dev/null",
    "dictionary {in} --labels {labels} -o {d}",
    "predict {d} {in}",
    "plot frequencies {d} -o {a}.png",
    "plot logos {a} -o {a}.png",
    "plot distances {a} -o {a}.png",
]
SKEWED_JOBS = [
    "cluster {in} -k 9",
    "cluster {in} --whole -r 2",
    "cluster {in} --whole --identity 0.9",
    "dbscan {in} --whole -r 1",
]


def repeats() -> Iterable[str]:
    random = Random(0)
    for _ in range(20_000):
        unit = random.choices("QSPGAEKN", k=random.randint(1, 4))
        yield "".join(random.choice(LETTERS) if random.random() < 0.03 else a for a in unit * 100)


def double_mutants() -> Iterable[str]:
    parent = Random(0).choices(LETTERS, k=30)
    for (i, j), (a, b) in product(combinations(range(30), 2), product(LETTERS, repeat=2)):
        if a != parent[i] and b != parent[j]:
            yield "".join([*parent[:i], a, *parent[i + 1 : j], b, *parent[j + 1 :]])


SKEWED: dict[str, Callable[[], Iterable[str]]] = {
    "repeats": repeats,
    "double-mutants": double_mutants,
    "million-copies": lambda: ["".join(Random(0).choices(LETTERS, k=30))] * 1_000_000,
    "one-long-record": lambda: ["".join(Random(0).choices(LETTERS, k=100_000))],
}


def three_states(proteins: Path) -> Path:
    """Labels of the right lengths. Only their number matters here."""
    states = {letter: "HEC"[letter % 3] for letter in range(ord("A"), ord("Z") + 1)}
    labelled = ((title, text.translate(states)) for title, text in data.records(proteins))
    return data.cached(f"{proteins.name}.labels", lambda path: data.write_records(path, labelled))


def table(jobs: list[str], inputs: dict[str, Path]) -> None:
    print(f"| Job | {' | '.join(inputs)} |\n|{'---|' * (len(inputs) + 1)}")
    for job in jobs:
        cells = []
        for name, path in inputs.items():
            names = {
                "in": path,
                "labels": three_states(path),
                "d": WORK / f"{name}.d.tsv",
                "a": WORK / f"{name}.a.tsv",
            }
            words = [word.format_map(names) for word in shlex.split(job)]
            cells.append(
                describe(rhonet(*words, *["-o", "/dev/null"] * ("-o" not in words), repeats=1))
            )
        shown = job.format_map({"in": "IN", "labels": "L", "d": "D", "a": "A"}).replace(
            "/dev/null", "F"
        )
        print(f"| `{shown}` | {' | '.join(cells)} |", flush=True)
    print()


def main() -> None:
    large = data.some_proteins(data.swissprot(), 0.03)
    packed = data.cached(
        "large.fasta.gz", lambda path: path.write_bytes(gzip.compress(large.read_bytes()))
    )
    tiny = Path(__file__).parent.parent / "examples" / "proteins.fasta"
    table(JOBS, {"tiny": tiny, "large": large, "gzipped": packed})
    skewed = {
        name: data.cached(
            f"{name}.fasta", lambda path, make=make: data.write_records(path, enumerate(make()))
        )
        for name, make in SKEWED.items()
    }
    table(SKEWED_JOBS, skewed)
