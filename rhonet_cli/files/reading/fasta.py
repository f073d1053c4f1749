"""FASTA, streamed through Biopython. Its parser validates nothing, so it is fed clean lines."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

from rhonet_cli.errors import DataError
from rhonet_cli.files.reading.formats import refuse_foreign_format
from rhonet_cli.files.reading.growing import GrowingStrings
from rhonet_cli.files.reading.spelling import LABEL_SPELLING, invalid_character
from rhonet_cli.files.reading.text import BLOCK_SIZE, CONTENT_LINE, Text, open_text
from rhonet_cli.runtime import Runtime
from rhonet_core import Strings, clean_fasta_lines, count_line_feeds, pack_fasta_records


def _without_padding(text: Text) -> Iterator[bytes]:
    """A spreadsheet that cut some header at its commas pads every other line with commas."""
    blocks = chain([text.head], text.rest)
    padded = re.match(rb">.*\n[A-Za-z*-]+([,;])+\n", text.head)
    if (
        padded
        and padded[1] in padded[0].partition(b"\n")[0]
        and not re.search(rb"(?m)^[A-Za-z*-]+$", text.head)
    ):
        return map(partial(re.compile(rb"(?m)%s+$" % padded[1]).sub, b""), blocks)
    return blocks


def _clean_blocks(text: Text, spelling: bytes, remedy: str | None) -> Iterator[list[str]]:
    line, started, unfinished = 1, False, 0
    for block in _without_padding(text):
        lines, invalid = clean_fasta_lines(block, spelling)
        if lines and not started:
            started = True
            if not lines[0].startswith(">"):
                stray = CONTENT_LINE.search(block)
                raise text.error(
                    line + block.count(b"\n", 0, stray.start() if stray else 0),
                    "FASTA starts with a '>' header. Add one, or remove the text before it.",
                )
        if invalid >= 0 and remedy:
            raise text.error(
                line + block.count(b"\n", 0, invalid),
                f"a sequence cannot hold {invalid_character(block, invalid)}. {remedy}",
            )
        # The parser holds a record until its end, and then it is copied a few times.
        unfinished = unfinished + len(block) if len(lines) == 1 else 0
        if unfinished:
            text.runtime.require_memory(4 * unfinished, f"reading {text.name}")
        line += count_line_feeds(block)
        yield lines


def fasta_batches(
    text: Text, spelling: bytes, remedy: str | None
) -> Iterator[tuple[Strings, Strings]]:
    """Ids and sequences. An invalid character is an error that offers `remedy`, if there is one."""
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    records = SimpleFastaParser(chain.from_iterable(_clean_blocks(text, spelling, remedy)))
    while len((batch := pack_fasta_records(records, BLOCK_SIZE))[0]):
        yield batch


def read_labels(path: str, encoding: str, runtime: Runtime) -> tuple[Strings, Strings]:
    """Ids, and a string of one label for each residue."""
    ids, labels = GrowingStrings(), GrowingStrings()
    with open_text(path, encoding, runtime) as text:
        refuse_foreign_format(text)
        for batch in fasta_batches(text, LABEL_SPELLING, "Labels are printable ASCII."):
            ids.extend(batch[0])
            labels.extend(batch[1])
    if not len(ids):
        raise DataError(f"{text.name} holds no records. Give the labels as FASTA.")
    return ids.finish(), labels.finish()
