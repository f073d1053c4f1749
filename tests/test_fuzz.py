"""Random jobs on awkward little inputs: each ends in a result or a clear error, never a crash.

Under `make sanitize`, this drives every entry point of the extension with odd sizes.
"""

import os
from pathlib import Path
from random import Random

import numpy as np
import pytest
from samples import families, fasta, lines

from rhonet_cli.algorithms.metrics import METRICS
from rhonet_cli.main import run
from rhonet_core import PADDING, Ruler, Strings, format_rows

ROUNDS = int(os.environ.get("RHONET_FUZZ_ROUNDS", "150"))
LENGTHS = [1, 2, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 255, 257]


def random_input(random):
    lengths = random.sample(LENGTHS, random.choice([1, 1, 3]))
    letters = random.choice(["A", "AZ", "ACDEFGHIKL", "ACDEFGHIKLX*"])
    count = random.choice([1, 2, 3, 17, 64, 513 if max(lengths) < 33 else 5])
    texts = families(random, count, lengths, random.choice([0, 3]), letters)
    kind = random.choice(["windows", "records", "rows", "counts"])
    if kind == "rows":
        cells = [
            [
                a + str(random.randrange(300)) * (random.random() < 0.3)
                for a in t[:40].ljust(40)[: lengths[0]]
            ]
            for t in texts
        ]
        return [lines(",".join(["", *row, "."]) for row in cells), "--no-header"]
    if kind == "counts":
        rows = (f"{text},{random.choice([0, 0, 1, 254, 255, 2**40])}" for text in texts)
        return [lines(["w,n", *rows]), "--column", "w", "--count-column", "n"]
    if kind == "records":
        return [fasta(texts), "--whole"]
    return [
        fasta(text[:70] for text in texts[:20]),
        "-k",
        random.choice([1, 2, 8, 9, 16, 17, 33, 64]),
    ]


def random_commands(random):
    source, name = random_input(random), random.choice(list(METRICS))
    radius = ["-r", random.choice([0, 0.15, 0.5, 1, 2, 3, 5, 40, 1e300, "inf"])]
    index = ["--index", random.choice(["auto", "net", "segments"])]
    search = [*source, "-m", name, "--min-entropy", random.choice([0, 0, 1.2])]
    net = random.choice([[], ["--net", "farthest", "-n", random.choice([1, 40])]])
    outputs = ["--dictionary", "d.tsv", "-o", "a.tsv"]
    extra = random.choice(
        [
            [],
            [],
            ["--centers", "c"],
            ["--occurrences", "o"],
            ["--output-format", "clstr"],
            ["--output-format", "mmseqs", "--centers", "c"],
        ]
    )
    nearest = random.choice([[], ["--nearest"]])
    clusters = ["-K", random.choice([1, 2, 9])]
    yield (
        random.choice(
            [
                ["cluster", *search, *radius, *index, *net, *nearest],
                [
                    "dbscan",
                    *search,
                    *radius,
                    *index,
                    *nearest,
                    "--min-count",
                    random.choice([1, 3]),
                ],
                [
                    "cluster",
                    *search,
                    *clusters,
                    *nearest,
                    "--density",
                    random.choice([0.01, 0.5, 1]),
                    "-n",
                    random.randint(1, 5),
                ],
                [
                    "kmodes",
                    *search,
                    *clusters,
                    "--init",
                    random.choice(["cao", "first", "farthest", "random"]),
                ],
            ]
        )
        + outputs
        + extra
    )
    yield ["evaluate", "a.tsv", "-m", name]
    yield ["assign", "d.tsv", *source, *radius, *index, *nearest, *extra]
    yield ["pairs", *search, *radius, *index, *net, "-o", os.devnull]
    yield [
        "sweep",
        *search,
        *random.choice([["--radii", "0,2"], ["-n", "1,4", "--densities", "0.1,1"]]),
    ]
    yield ["dictionary", *search, *radius, "--labels", source[0], "-o", "d.tsv"]
    yield ["predict", "d.tsv", *random_input(random)[:1]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(ROUNDS))
def test_no_job_crashes(seed, rhonet, capsysbinary, monkeypatch):
    import rhonet_core

    random = Random(seed)
    monkeypatch.setenv("RHONET_SIMD", random.choice(rhonet_core.INSTRUCTION_SETS))
    for command in random_commands(random):
        code = run([*map(str, command), "-t", str(1 + seed % 2)])
        said = capsysbinary.readouterr().err
        assert (code == 0) != (b"rhonet: error: " in said), command
    assert not list(Path().glob(".rhonet-*"))
    rhonet_core.use_instruction_set(rhonet_core.INSTRUCTION_SETS[-1])


WORDS, RULER = Strings.from_list([b"AC", b"ACD"], 5), Ruler("edits", "none")


@pytest.mark.parametrize(
    "call",
    [
        lambda: Strings(np.zeros(PADDING, np.uint8), count=1, size=1),
        lambda: Strings(np.zeros(99, np.uint8), count=2**62, size=4),
        lambda: Strings(np.zeros(99, np.uint8), np.array([3, 1])),
        lambda: WORDS.take([2]),
        lambda: WORDS[2],
        lambda: RULER.paired(WORDS, [0], WORDS, [2]),
        lambda: RULER.paired(WORDS, [0, 1], WORDS, [0]),
        lambda: RULER.matrix(WORDS, Strings.from_list([b"AC"])),
        lambda: RULER.fill_matrix(WORDS, WORDS, np.empty((2, 1))),
        lambda: format_rows([WORDS], 3),
    ],
)
def test_the_extension_refuses_what_would_take_it_out_of_bounds(call):
    with pytest.raises((ValueError, IndexError)):
        call()
