"""A table with one link a row."""

import csv
import io
import re
from collections.abc import Iterable
from typing import BinaryIO

from ..rendering.scene import graph_of
from ..rendering.strings import printable
from .result import Result

_UNIT_FIELDS = ("message", "id", "time", "speaker", "text")
_HEADER = [
    *("dialogue", "dialogue_id", "head", "child", "label", "score"),
    *(f"{end}_{name}" for end in ("head", "child") for name in _UNIT_FIELDS),
]

_FORMULA = re.compile(r"\t|\s*[=+\-@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")  # as an id, it must still join back


def pack(result: Result) -> bytes:
    text = io.StringIO()
    # Quoting all text keeps it whole in a spreadsheet that also splits at semicolons or tabs.
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for link in graph_of(result.doc).relations:
        row = [result.position, result.id, link.head.i, link.child.i, link.label, link.score]
        row += [getattr(edu, name) for edu in (link.head, link.child) for name in _UNIT_FIELDS]
        table.writerow(map(_cell, row))
    return text.getvalue().encode()


def join(pieces: Iterable[bytes], out: BinaryIO) -> None:
    out.write(",".join(_HEADER).encode() + b"\r\n")
    out.writelines(pieces)


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text
