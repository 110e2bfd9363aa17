"""The rows of a table as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator

from deixis.formats.source import Source


def table_rows(source: Source, column: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line and the named cells of each filled row, with the names in lower case.

    The header is the first line with a name that fits the pattern `column`, and it shows whether
    tabs, semicolons or commas part the cells.
    """
    lines = source.lines()
    pattern = re.compile(rf"(?i)(?:^|[\t;,])[ \"]*(?:{column})[ \"]*(?:[\t;,]|$)")
    start = next((index for index, line in enumerate(lines) if pattern.search(line)), None)
    if start is None:
        raise source.error(f"no header names a column {column.split('|')[0]!r}; add one", 1)
    separator = max("\t;,", key=lines[start].count)
    rows = csv.reader(io.StringIO("\n".join(lines[start:])), delimiter=separator, strict=True)
    try:
        header = [name.strip().lower() for name in next(rows)]
        needed = len("".join("x" if name else " " for name in header).rstrip())
        for row in rows:
            cells, line = [cell.strip() for cell in row], start + rows.line_num
            if not any(cells):
                continue
            if len(cells) < needed or any(cells[len(header) :]):
                raise source.error(
                    f"{len(cells)} cells under a header of {needed}; correct the row", line
                )
            yield line, {name: cell for name, cell in zip(header, cells, strict=False) if name}
    except csv.Error as error:
        raise source.error(f"{error}; correct the row", start + rows.line_num) from error
