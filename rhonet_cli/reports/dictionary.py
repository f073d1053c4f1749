"""The dictionary: a row for each cluster."""

import numpy as np

import rhonet_core as core
from rhonet_cli.algorithms.structure import LabelCounts
from rhonet_cli.files.dictionary import COLUMNS
from rhonet_cli.files.label_counts import format_label_counts
from rhonet_cli.files.outputs import Output
from rhonet_cli.files.tsv import Column, Columns, write_rows
from rhonet_cli.reports.result import Result


def exact_text(number: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(number)).removesuffix(".0")


def write_dictionary(
    output: Output, result: Result, max_evalue: float | None, labels: LabelCounts | None
) -> None:
    figures, evalues, clustering = result.figures, result.evalues, result.clustering
    total, spell = result.vocabulary.total or 1, result.spell
    kept = None
    if evalues is not None and max_evalue is not None:
        kept = np.flatnonzero(evalues <= max_evalue)
        result.runtime.note(f"--max-evalue keeps {len(kept):,} of the {len(evalues):,} entries")

    def columns(start: int, stop: int) -> Columns:
        entries = np.arange(start, stop) if kept is None else kept[start:stop]
        rows = slice(start, stop) if kept is None else entries
        centers = (
            clustering.centers.part(start, stop)
            if kept is None
            else clustering.centers.take(entries)
        )
        counts = figures.counts[rows]
        values: list[Column] = [
            entries + 1,
            spell(centers),
            counts,
            counts / total,
            figures.words[rows],
            figures.sites[rows],
            figures.sequences[rows],
            spell(
                result.vocabulary.words.take(
                    np.where(figures.words[rows], figures.top_words[rows], -1)
                )
            ),
            core.entropies(centers),
            b"" if evalues is None else evalues[rows],
            result.dataset.mode.encode(),
            result.search.metric.name.encode(),
            b"" if result.radius is None else exact_text(result.radius).encode(),
        ]
        table = dict(zip(COLUMNS, values, strict=True))
        if labels is not None:
            table["labels"] = format_label_counts(labels.symbols, labels.counts[rows])
        return table

    write_rows(output, len(clustering.centers if kept is None else kept), columns, result.runtime)
