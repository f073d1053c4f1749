"""Failures that a user can mend. `main` prints them and turns them into exit codes."""

import sys
from contextlib import suppress


class DataError(Exception):
    """Bad input, or a job that cannot be done here. The message names the place and the remedy."""


class OptionError(Exception):
    """Options that do not go together, or do not suit this input."""


class MissingExtra(DataError):
    def __init__(self, extra: str, purpose: str) -> None:
        super().__init__(
            f"{purpose} needs the optional extra '{extra}'. "
            f"In rhonet's source folder, run: pip install '.[{extra}]'"
        )


class OutputClosed(Exception):
    """The reader of a pipe left early, which ends the command quietly."""


def tell(message: str) -> None:
    """A line on standard error. If nobody is reading, the job goes on."""
    with suppress(OSError):
        print(f"rhonet: {message}", file=sys.stderr)
