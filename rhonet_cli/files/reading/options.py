"""What the user said about the inputs."""

from dataclasses import dataclass
from typing import Literal

Format = Literal["fasta", "list", "table"]


@dataclass
class InputOptions:
    """A column is given by its name, or by its number from 1."""

    paths: tuple[str, ...]
    format: Format | None = None
    encoding: str = "utf-8"
    header: bool | None = None
    word_length: int | None = None
    whole: bool = False
    column: str | None = None
    count_column: str | None = None
    id_column: str | None = None
    label_column: str | None = None
    ignore_columns: tuple[str, ...] = ()
    skip_invalid: bool = False

    def columns(self) -> list[tuple[str, str]]:
        """Each column option that was given: its flag and its value."""
        given = [
            ("--column", self.column),
            ("--count-column", self.count_column),
            ("--id-column", self.id_column),
            ("--label-column", self.label_column),
            *(("--ignore-column", name) for name in self.ignore_columns),
        ]
        return [(flag, value) for flag, value in given if value is not None]
