from dataclasses import replace
from typing import Any

from rhonet_cli.commands.concentrations import concentration_options, find_concentrations
from rhonet_cli.commands.options import command
from rhonet_cli.commands.result_options import Wanted, evalue_option, result_options


@command(
    "rhonet dictionary proteins.fasta.gz --max-evalue 0.01 | head",
    "rhonet dictionary train.fasta --labels train.ss3.fasta -o structure.tsv",
)
@result_options(evalue_option)
@concentration_options
def dictionary(wanted: Wanted, **options: Any) -> None:
    """Print the densest balls as a frequency dictionary.

    The same job as 'rhonet cluster', with a row for each cluster.
    """
    find_concentrations(wanted=replace(wanted, output=None, dictionary=wanted.output), **options)
