"""Writing TSV. Floats get six significant digits, and NaN is an empty field."""

from collections.abc import Callable, Mapping

from rhonet_cli.files.outputs import Output
from rhonet_cli.runtime import Array, Runtime, spans
from rhonet_core import Strings, format_rows

Column = Strings | Array | bytes  # bytes stand in every row
Columns = Mapping[str, Column]

ROWS_AT_ONCE = 1 << 14


def write_rows(
    output: Output,
    count: int,
    columns_of: Callable[[int, int], Columns],
    runtime: Runtime,
    header: bool = True,
) -> None:
    """Write `count` rows. The threads call columns_of(start, stop), so no column is held whole."""
    if header:
        names = [name.encode(errors="surrogateescape") for name in columns_of(0, 0)]
        output.write(format_rows([Strings.from_list([name]) for name in names], 1))

    def text(span: tuple[int, int]) -> memoryview:
        return format_rows(list(columns_of(*span).values()), span[1] - span[0])

    for rows in runtime.stream(text, spans(count, ROWS_AT_ONCE), "writing"):
        output.write(rows)
        if output.abandoned:
            break


def slice_columns(columns: Columns, start: int, stop: int) -> dict[str, Column]:
    def part(column: Column) -> Column:
        if isinstance(column, Strings):
            return column.part(start, stop)
        return column if isinstance(column, bytes) else column[start:stop]

    return {name: part(column) for name, column in columns.items()}


def write_table(output: Output, columns: Columns, runtime: Runtime, header: bool = True) -> None:
    count = next(len(column) for column in columns.values() if not isinstance(column, bytes))
    write_rows(output, count, lambda *span: slice_columns(columns, *span), runtime, header)
