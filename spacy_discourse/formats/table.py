"""CSV and TSV with a header row."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from ..dialogue import Dialogue
from .records import Columns, Fields, fold, to_dialogues
from .source import MAX_FILE_BYTES, Source, numbered_lines

_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+")
_DELIMITERS = ",\t;|"
_MAX_HEADER_LINE = 20  # titles and notes may stand above the header


class _Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    fields: Fields


def recognise(source: Source, columns: Columns) -> bool:
    return any(not header.fields.missing for header in _headers(source, columns))


def has_columns(source: Source) -> bool:
    """Whether this is some table, so that a refusal can say which columns it lacks."""
    lines = [line for line in source.sample.split("\n", 6)[:-1] if line.strip()]
    for delimiter in _DELIMITERS:
        widths = {len(_cells(line, delimiter)) for line in lines}
        if len(lines) > 1 and len(widths) == 1 and widths != {1}:
            return True
    return False


def read(source: Source, columns: Columns) -> list[Dialogue]:
    header = min(_headers(source, columns), key=lambda h: len(h.fields.missing), default=None)
    if header is None:
        raise source.error("no header row with columns separated by commas, semicolons or tabs")
    fields = header.fields
    if fields.missing:
        raise source.error(fields.complaint("column"), header.line)
    needed = [key for role in ("speaker", "text") for key in fields.keys[role][:1]]
    if repeated := [key for key in needed if header.names.count(key) > 1]:
        raise source.error(f"two columns are named {repeated[0]!r}", header.line)
    messages = []
    for line, cells in _rows(source, header):
        record = dict(zip(header.names, cells, strict=False))
        if any(map(str.strip, cells[len(header.names) :])) or not record.keys() >= set(needed):
            cause = f"the header has {len(header.names)} cells and this row has {len(cells)}"
            hint = f"; put text that holds {header.delimiter!r} or a line break in double quotes"
            raise source.error(cause + hint, line)
        message = fields.message(dict.fromkeys(header.names) | record)
        if not message["speaker"] and not message["text"]:
            continue  # a row of totals or units
        if _ROUNDED.fullmatch(str(message.get("reply_to"))):
            cause = f"a spreadsheet has rounded the id {message['reply_to']}; keep ids as text"
            raise source.error(cause, line)
        if not fields.keys["id"]:
            if "reply_to" in message:
                raise source.error("a reply, but no id column; name one with `columns`", line)
            message["id"] = line
        messages.append(message)
    if not messages:
        raise source.error("a header, but no messages")
    return list(to_dialogues(messages, source.stem))


def _headers(source: Source, columns: Columns) -> Iterator[_Header]:
    for number, line in islice(numbered_lines(source.sample), _MAX_HEADER_LINE):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            names = [name.strip() for name in _cells(line, delimiter)]
            if len(names) > (0 if columns.get("text") else 1) and ": " not in names[0]:
                yield _Header(number, delimiter, names, Fields(names, columns))


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])


def _rows(source: Source, header: _Header) -> list[tuple[int, list[str]]]:
    """Each row with its first line's number, less empty rows and repeats of the header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    try:
        rows = list(_parse(source, header, csv.QUOTE_MINIMAL))
    except ValueError:
        if header.delimiter != "\t":
            raise
        # Spreadsheets quote TSV as they do CSV; most other programs give quotes no meaning.
        rows = list(_parse(source, header, csv.QUOTE_NONE))
    names = list(map(fold, header.names))
    return [
        (line, cells)
        for line, cells in rows
        if any(map(str.strip, cells))
        and any(fold(a) != b for a, b in zip(cells, names, strict=False))
    ]


def _parse(
    source: Source, header: _Header, quoting: Literal[0, 3]
) -> Iterator[tuple[int, list[str]]]:
    lines = islice(io.StringIO(source.text), header.line, None)
    reader = csv.reader(
        lines, delimiter=header.delimiter, quoting=quoting, skipinitialspace=True, strict=True
    )
    line = header.line + 1
    try:
        for cells in reader:
            yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        cause = f'a quoted cell does not end properly ({error}); write a quote inside one as ""'
        raise source.error(cause, line) from None
