import re
from typing import Any

import click
import numpy as np

from rhonet_cli.algorithms.generation import Design, generate_words
from rhonet_cli.algorithms.metrics import METRICS
from rhonet_cli.commands.options import (
    Real,
    Whole,
    bundled,
    command,
    method_option,
    option,
    output_option,
    runtime_options,
    seed_option,
)
from rhonet_cli.commands.word_options import metric_option
from rhonet_cli.dataset import MAX_RECORD_LENGTH, MAX_RESIDUES
from rhonet_cli.errors import OptionError
from rhonet_cli.files.outputs import Outputs
from rhonet_cli.files.tsv import lines_of, write_fasta, write_table
from rhonet_cli.runtime import Runtime

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def _letters(_context: Any, _option: Any, value: str) -> str:
    letters = "".join(sorted(set(value.upper())))
    if value.isdecimal() and len(value) < 3 and int(value) <= 26:
        letters = (AMINO_ACIDS + "BJOUZX")[: int(value)]
    if len(letters) < 2 or not (letters.isascii() and letters.isalpha()):
        raise click.BadParameter("give two or more of the letters A to Z, or how many (2 to 26).")
    return letters


@command(
    "rhonet generate -N 200 -K 4 -k 6 | rhonet kmodes - -K 4 --column word --label-column label"
)
@bundled(
    "design",
    Design,
    method_option("-N", "--words", type=Whole(1), default=200, help="The number of words."),
    method_option("-K", "--clusters", type=Whole(1), default=4, help="The number of clusters."),
    method_option(
        "-k",
        "--word-length",
        "length",
        type=Whole(1, MAX_RECORD_LENGTH),
        default=6,
        help="Letters in a word.",
    ),
    method_option(
        "--alphabet", default=AMINO_ACIDS, callback=_letters, help="The letters, or how many."
    ),
    method_option(
        "--var-cent",
        "center_gap",
        type=Real(0, 1),
        default=1.0,
        help="Centers are at least this share of the greatest distance apart.",
    ),
    method_option(
        "--var-obj",
        "spread",
        type=Real(0, 1, min_open=True),
        default=0.4,
        help="A word is less than this share of the greatest distance from its parent.",
    ),
    method_option(
        "--mutate",
        type=click.Choice(["center", "previous"]),
        default="center",
        help="A word's parent: its cluster's center, or the word before it.",
    ),
)
@metric_option("overlap")
@seed_option
@output_option
@option(
    "Output",
    "--output-format",
    type=click.Choice(["table", "fasta"]),
    show_default="fasta for a name in .fa or .fasta, else table",
    help="A table of id, word and label, or FASTA.",
)
@runtime_options
def generate(
    design: Design,
    metric: str | None,
    seed: int,
    output: str,
    output_format: str | None,
    runtime: Runtime,
) -> None:
    """Make words with planted clusters, as the RhoNet paper's DataGen does."""
    distance = METRICS[metric or "overlap"]
    if distance.shares:
        raise OptionError(f"-m {metric} depends on data that is yet to be made. Use -m overlap.")
    if design.clusters > design.words:
        raise OptionError("-K is more than -N: every cluster needs a word.")
    if design.words * design.length > MAX_RESIDUES:
        raise OptionError(f"that is over {MAX_RESIDUES:,} letters. Lower -N or -k.")
    runtime.require_memory(design.words * (4 * design.length + 64), "making these words")
    with Outputs() as outputs:
        table = outputs.open(output)
        words, labels = runtime.call(lambda: generate_words(design, distance, seed))
        ids = np.arange(1, len(words) + 1)
        runtime.note(
            f"{len(words):,} words of {design.length} letters in {design.clusters:,} clusters"
        )
        if output_format == "fasta" or (
            not output_format and re.search(r"\.fa(a|sta)?(\.\w+)?$", output)
        ):
            write_fasta(table, lines_of([ids, b" label=", labels], len(ids)), words, runtime)
        else:
            write_table(table, {"id": ids, "word": words, "label": labels}, runtime)
