"""GraphML. All dialogues share one graph, because most programs read only a file's first."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import BinaryIO

from ..rendering.scene import graph_of
from ..rendering.strings import printable
from .result import Result

_KEYS = {
    "node": {
        "dialogue": "int",
        "dialogue_id": "string",
        "unit": "int",
        "message": "int",
        "speaker": "string",
        "text": "string",
        "is_event": "boolean",
        "source_id": "string",
        "time": "string",
    },
    "edge": {"label": "string", "score": "double"},
}


def pack(result: Result) -> bytes:
    return _encode(_elements(result))


def join(pieces: Iterable[bytes], out: BinaryIO) -> None:
    out.write(_encode(_opening()))
    out.writelines(pieces)
    out.write(b"</graph>\n</graphml>\n")


def _encode(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _opening() -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for element, keys in _KEYS.items():
        for name, kind in keys.items():
            yield f'<key id="{name}" for="{element}" attr.name="{name}" attr.type="{kind}"/>'
    yield '<graph edgedefault="directed">'


def _elements(result: Result) -> Iterator[str]:
    d, graph = result.position, graph_of(result.doc)
    for edu in graph.edus:
        data = _data(
            dialogue=d,
            dialogue_id=result.id,
            unit=edu.i,
            message=edu.message,
            speaker=edu.speaker,
            text=edu.text,
            is_event=str(edu.is_event).lower(),
            source_id=edu.id,
            time=edu.time,
        )
        yield f'<node id="d{d}u{edu.i}">{data}</node>'
    for link in graph.relations:
        data = _data(label=link.label, score=link.score)
        yield f'<edge source="d{d}u{link.head.i}" target="d{d}u{link.child.i}">{data}</edge>'


def _data(**values: object) -> str:
    return "".join(
        f'<data key="{key}">{escape(printable(str(value)), quote=False)}</data>'
        for key, value in values.items()
        if value is not None
    )
