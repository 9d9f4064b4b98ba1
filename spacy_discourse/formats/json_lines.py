"""Large JSON Lines files, which are read a line at a time and so may be of any size."""

import io
import json
from collections.abc import Iterator
from typing import IO, Any

from . import json_values
from .source import MAX_FILE_BYTES, MIB, Source, check_size

# A smaller file is read whole, like any other, which also finds out its encoding.
MIN_BYTES = MIB


def recognise(stream: IO[bytes]) -> bool:
    """Whether the file is large, and its first line is a JSON value with more lines after it."""
    if stream.seek(0, io.SEEK_END) < MIN_BYTES:
        return False
    lines = (line for line in _lines(stream) if line.strip())
    first = next(lines, b"")
    try:
        return any(lines) and isinstance(json.loads(first.decode("utf-8-sig")), dict | list)
    except ValueError, RecursionError:
        return False


def decode(stream: IO[bytes], source: Source) -> Iterator[tuple[int, Any]]:
    """What `json_values.decode` gives for the whole text."""
    count = 0
    for number, line in enumerate(_lines(stream), start=1):
        check_size(len(line), f"{source.name}: line {number}", "line")
        try:
            text = line.decode()
        except UnicodeDecodeError:
            raise source.error("not UTF-8, which a large JSON Lines file must be", number) from None
        values = json_values.decode(Source(source.name, source.stem, text), number, count)
        count += len(values)
        yield from values


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    stream.seek(0)
    while line := stream.readline(MAX_FILE_BYTES + 1):
        yield line
