"""Graphviz's language: one graph, with a cluster a dialogue."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from ..rendering.colours import label_colours
from ..rendering.scene import Scene
from ..rendering.strings import printable, wrap
from .result import Result

_HEADER = """digraph discourse {
  graph [fontname="Helvetica", labeljust=l, style=rounded, color="#d0d5dd"]
  node [fontname="Helvetica", fontsize=11, shape=box, style="rounded,filled", margin="0.15,0.08"]
  edge [fontname="Helvetica", fontsize=9, arrowsize=0.7]"""

# Graphviz expands both backslash codes and HTML entities in a label.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def pack(result: Result) -> tuple[int, Scene]:
    """Not yet text, since a label's colour depends on the dialogues before."""
    return result.position, result._replace(gold=None).scene()


def join(pieces: Iterable[tuple[int, Scene]], out: BinaryIO) -> None:
    out.writelines(f"{line}\n".encode() for line in _lines(pieces))


def _lines(pieces: Iterable[tuple[int, Scene]]) -> Iterator[str]:
    colours = label_colours()
    yield _HEADER
    for d, scene in pieces:
        yield f"  subgraph cluster_{d} {{\n    label={_label(scene.title)}"
        for row in scene.rows:
            label, colour = _label(f"{row.i}  {row.speaker}\n{row.text}"), row.colour.light
            yield f'    d{d}u{row.i} [label={label}, color="{colour}", fillcolor="{colour}14"]'
        for link in scene.links:
            label, colour = _label(link.label or ""), colours[link.label].light
            yield (
                f"    d{d}u{link.head} -> d{d}u{link.child} "
                f'[label={label}, score="{link.score}", color="{colour}", fontcolor="{colour}"]'
            )
        yield "  }"
    yield "}"


def _label(text: str) -> str:
    """Left-aligned lines, each in its own quotes: Graphviz refuses one very long string."""
    lines = wrap(printable(text), 48, len)
    return " + ".join(f'"{line.translate(_ESCAPES)}\\l"' for line in lines)
