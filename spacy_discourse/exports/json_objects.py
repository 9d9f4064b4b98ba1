"""Corpus JSON, as one list or as one object a line."""

import json
from collections.abc import Iterable
from typing import BinaryIO

from ..rendering.scene import graph_of
from ..rendering.strings import harmless
from .result import Result


def pack(result: Result) -> bytes:
    data = {"id": result.id, **graph_of(result.doc).to_dict()}
    # The escapes that `harmless` writes are JSON's own, so nothing is lost.
    return harmless(json.dumps(data, ensure_ascii=False)).encode()


def join_list(objects: Iterable[bytes], out: BinaryIO) -> None:
    out.write(b"[")
    for i, encoded in enumerate(objects):
        out.write((b",\n" if i else b"\n") + encoded)
    out.write(b"\n]\n")


def join_lines(objects: Iterable[bytes], out: BinaryIO) -> None:
    out.writelines(encoded + b"\n" for encoded in objects)
