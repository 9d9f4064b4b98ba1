"""spaCy's own binary format."""

from collections.abc import Iterable
from typing import BinaryIO

from spacy.tokens import DocBin

from .result import Result


def pack(result: Result) -> DocBin:
    return DocBin(store_user_data=True, docs=[result.doc])


def join(pieces: Iterable[DocBin], out: BinaryIO) -> None:
    docs = DocBin(store_user_data=True)
    for piece in pieces:
        docs.merge(piece)
    out.write(docs.to_bytes())
