"""The view for a terminal: one unit a line, followed by its links."""

import os
import shutil
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from rich.cells import cell_len

from ..rendering.colours import label_colours
from ..rendering.links import ShownLink
from ..rendering.scene import Row, Scene
from ..rendering.strings import harmless, wrap

_BOLD, _DIM = 1, 2
# A longer name or text pushes the rest of its own line along, and no other.
_NAME_COLUMN, _TEXT_COLUMN = 20, 56
_LINK_COLUMN = 34


def join(scenes: Iterable[Scene], out: BinaryIO) -> None:
    terminal = out.isatty()
    view = _View(
        coloured=terminal and not os.environ.get("NO_COLOR"),
        # In a pipe, lines stay whole for `grep`.
        width=shutil.get_terminal_size().columns if terminal else None,
    )
    for i, scene in enumerate(scenes):
        out.write(b"\n" if i else b"")
        out.writelines(f"{line.rstrip()}\n".encode() for line in view.lines(scene))
        out.flush()


class _View:
    """Writes its own escape codes, because rich takes too long over a large dialogue."""

    def __init__(self, *, coloured: bool, width: int | None) -> None:
        self.coloured = coloured
        self.width = width
        self.label_colours = label_colours()

    def lines(self, scene: Scene) -> Iterator[str]:
        yield f"{self._paint(harmless(scene.title), _BOLD)}  {self._paint(scene.summary, _DIM)}"
        if scene.has_gold:
            yield "  ".join(
                self._paint(f"{verdict.mark} {count} {verdict.caption}", verdict.colour.ansi)
                for verdict, count in scene.verdicts.items()
            )
        digits = len(str(len(scene.rows) - 1))
        clocks = _column((row.clock for row in scene.rows), _NAME_COLUMN)
        names = _column(map(_name, scene.rows), _NAME_COLUMN)
        indent = digits + 2 + (clocks and clocks + 2) + (names and names + 2)
        room = self.width and max(self.width - indent - _LINK_COLUMN, 24)
        texts = [_text_lines(row.text, room) for row in scene.rows]
        text_width = _column((line for lines in texts for line in lines), room or _TEXT_COLUMN)

        for row, lines in zip(scene.rows, texts, strict=True):
            if row.day:
                yield self._paint(f"── {row.day}", _DIM)
            start = self._paint(f"{row.i:>{digits}}  ", _DIM)
            if clocks:
                start += self._paint(_pad(harmless(row.clock), clocks), _DIM) + "  "
            if names:
                start += self._paint(_pad(harmless(_name(row)), names), row.colour.ansi) + "  "
            # A further line of the text, or a further link, goes under the first.
            for i in range(max(len(lines), len(row.links))):
                text = _pad(lines[i] if i < len(lines) else "", text_width)
                link = self._link(row.links[i]) if i < len(row.links) else ""
                body = self._paint(text, _DIM) if row.is_event else text
                yield f"{' ' * indent if i else start}{body}  {link}"

    def _link(self, link: ShownLink) -> str:
        colour = link.verdict.colour if link.verdict else self.label_colours[link.label]
        parts = [link.verdict and link.verdict.mark, f"← {link.head}", harmless(link.label or "")]
        score = "" if link.score is None else self._paint(f" {link.score:.2f}", _DIM)
        return self._paint(" ".join(filter(None, parts)), colour.ansi) + score

    def _paint(self, text: str, code: int) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.coloured else text


def _name(row: Row) -> str:
    return f"* {row.speaker}".rstrip() if row.is_event else row.speaker


def _text_lines(text: str, width: int | None) -> list[str]:
    lines = [harmless(line.expandtabs(4)) for line in text.replace("\r\n", "\n").split("\n")]
    return [part for line in lines for part in wrap(line, width)] if width else lines


def _column(texts: Iterable[str], limit: int) -> int:
    return min(max((cell_len(harmless(text)) for text in set(texts)), default=0), limit)


def _pad(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))
