"""Seeded inputs with families of near words."""

from pathlib import Path

import numpy as np

from rhonet_core import Strings

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def word(random, length, letters=AMINO_ACIDS):
    return "".join(random.choices(letters, k=length))


def mutant(random, parent, edits, letters=AMINO_ACIDS, keep_length=False):
    result = list(parent)
    for _ in range(edits):
        kind = random.choice("sm" if keep_length else "sid" if len(result) > 1 else "si")
        if kind in "dm":
            del result[random.randrange(len(result))]
        if kind in "im":
            result.insert(random.randint(0, len(result)), random.choice(letters))
        if kind == "s":
            result[random.randrange(len(result))] = random.choice(letters)
    return "".join(result)


def families(random, count, lengths, edits=3, letters=AMINO_ACIDS, size=8):
    """`count` words, some of them equal. With one length given, all have it."""
    parents = [word(random, random.choice(lengths), letters) for _ in range(count // size + 1)]
    return [
        mutant(random, random.choice(parents), random.randint(0, edits), letters, len(lengths) == 1)
        for _ in range(count)
    ]


def strings(words):
    """Words of one length are laid out as the vocabulary does it, without offsets."""
    encoded = [word.encode() for word in words]
    if len(set(map(len, words))) > 1:
        return Strings.from_list(encoded, 5)
    return Strings.from_matrix(np.frombuffer(b"".join(encoded), "u1").reshape(len(words), -1), 5)


def fasta(sequences, name="input.fasta"):
    Path(name).write_text("".join(f">s{i}\n{text}\n" for i, text in enumerate(sequences, 1)))
    return name


def lines(rows, name="input.txt"):
    Path(name).write_text("".join(f"{row}\n" for row in rows))
    return name


def read_tsv(name):
    header, *rows = (line.split("\t") for line in Path(name).read_text().splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def clusters_in(rows):
    """(center, members) for clusters 1, 2, ... of some assignments."""
    found = {}
    for row in rows:
        if row["cluster"] != "0":
            found.setdefault(int(row["cluster"]), (row["center"], set()))[1].add(row["word"])
    return [found[number] for number in sorted(found)]
