"""A command's inputs: each goes to the reader that suits it, and the mode follows."""

from collections.abc import Iterator

from rhonet_cli.dataset import Dataset, Mode
from rhonet_cli.errors import DataError, OptionError
from rhonet_cli.files.reading.formats import looks_like_fasta, refuse_foreign_format
from rhonet_cli.files.reading.numeric import NumericReader, NumericTable
from rhonet_cli.files.reading.options import InputOptions
from rhonet_cli.files.reading.records import Records, Roles, assign_roles
from rhonet_cli.files.reading.rows import RowReader, sequence_options
from rhonet_cli.files.reading.sequences import SequenceReader
from rhonet_cli.files.reading.table import Table
from rhonet_cli.files.reading.text import Text, counted, open_text
from rhonet_cli.runtime import Runtime


def _sequence_column(table: Table, roles: Roles, options: InputOptions) -> int | None:
    """The column of sequences, if the table is a list or was given one."""
    if roles.sequence is not None or options.format == "table":
        return roles.sequence
    if table.layout.used == 1:
        return 0 if 0 in roles.data else None
    # R and pandas save a list with row names before it.
    is_saved_list = table.layout.used == 2 and table.names[:1] == [""] and 1 in roles.data
    return 1 if is_saved_list else None


class Inputs:
    """Reads the inputs that hold sequences, and yields the other tables to its caller."""

    def __init__(self, options: InputOptions, runtime: Runtime) -> None:
        self.options, self.runtime = options, runtime
        self.records = Records(options, runtime)
        self.sequences = SequenceReader(self.records)
        self.sequence_input = self.table_input = ""  # the name of one of each kind

    def _open_table(self, text: Text, needs_columns: bool) -> Table:
        options = self.options
        columns = [value for _, value in options.columns()]
        needs_columns |= bool(columns) or options.format == "table"
        table = Table(text, needs_columns, is_list=options.format == "list")
        table.find_start(options.header, columns, options.column)
        return table

    def _is_fasta(self, text: Text) -> bool:
        options = self.options
        if options.format in (None, "fasta"):
            refuse_foreign_format(text)
        is_fasta = options.format == "fasta" if options.format else looks_like_fasta(text)
        if is_fasta and (columns := options.columns()):
            raise OptionError(f"{columns[0][0]} is for tables, and {text.name} is FASTA.")
        return is_fasta

    def tables(self, lists_are_tables: bool, needs_columns: bool) -> Iterator[tuple[Table, Roles]]:
        paths, records = self.options.paths, self.records
        if paths.count("-") > 1:
            raise OptionError("standard input can be read only once. Give - once.")
        for path in paths:
            before = len(records)
            with open_text(path, self.options.encoding, self.runtime) as text:
                records.name = text.name if len(paths) == 1 else "the input"
                if self._is_fasta(text):
                    self._claim(sequence_input=text.name)
                    self.sequences.read_fasta(text)
                elif not (table := self._open_table(text, needs_columns)).is_empty():
                    roles = assign_roles(table, self.options)
                    column = _sequence_column(table, roles, self.options)
                    if column is None or (lists_are_tables and roles.sequence is None):
                        self._claim(table_input=text.name)
                        yield table, roles
                    else:
                        self._claim(sequence_input=text.name)
                        self.sequences.read_column(table, roles, column)
            if len(records) == before and len(paths) > 1:
                self.runtime.warn(f"{text.name} holds no records")
        if len(paths) > 1:
            records.name = f"the input ({counted(len(paths), 'file')})"
        records.finish()
        if self.sequence_input:
            self.sequences.finish()

    def _claim(self, sequence_input: str = "", table_input: str = "") -> None:
        self.sequence_input = self.sequence_input or sequence_input
        self.table_input = self.table_input or table_input
        if self.sequence_input and self.table_input:
            raise DataError(
                f"{self.sequence_input} holds sequences, and {self.table_input} is a table. "
                "Give inputs of one kind."
            )


def _requested_mode(options: InputOptions, forced: Mode | None) -> Mode | None:
    if options.whole and options.word_length:
        raise OptionError("--whole and -k do not go together. Give one of them.")
    asked: Mode | None = "records" if options.whole else "windows" if options.word_length else None
    if forced and asked and forced != asked:
        flag = "--whole" if options.whole else "-k"
        raise OptionError(f"the words must be {forced} here. Leave out {flag}.")
    if forced == "rows" and options.column is not None:
        raise OptionError("the words must be a table's rows here. Leave out --column.")
    return forced or asked


def read_dataset(
    options: InputOptions,
    runtime: Runtime,
    *,
    mode: Mode | None = None,
    default_word_length: int = 9,
    needs_words: bool = True,
) -> Dataset:
    """All the inputs. `mode` overrides the one that they and the options would give."""
    wanted = _requested_mode(options, mode)
    inputs = Inputs(options, runtime)
    rows = RowReader(inputs.records)
    for table, roles in inputs.tables(wanted == "rows", wanted == "rows"):
        if wanted in ("windows", "records"):
            remedy = sequence_options(table) or "--column"
            raise (DataError if mode else OptionError)(
                f"{table.text.name} is a table, and sequences are needed. Give {remedy}. "
                + table.listed_columns()
            )
        rows.read(table, roles)
    if inputs.table_input:
        return rows.finish()
    if wanted == "rows":
        raise DataError(f"{inputs.sequence_input} holds sequences, and a table's rows are needed.")
    if (wanted or inputs.sequences.natural_mode()) == "windows":
        return inputs.sequences.as_windows(options.word_length or default_word_length, needs_words)
    return inputs.sequences.as_records()


def read_profiles(options: InputOptions, runtime: Runtime) -> Dataset | NumericTable:
    """Numeric tables, or whole sequences of any length with their breaks kept."""
    inputs = Inputs(options, runtime)
    numbers = NumericReader(inputs.records)
    for table, roles in inputs.tables(lists_are_tables=False, needs_columns=True):
        numbers.read(table, roles)
    return numbers.finish() if inputs.table_input else inputs.sequences.as_typed()
