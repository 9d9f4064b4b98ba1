"""Making users' text safe to show, and fitting it to a width."""

import json
import re
from collections.abc import Callable, Iterator

from rich.cells import cell_len, chop_cells

# Control codes, the two direction overrides, and what UTF-8 or XML cannot hold.
_NEVER_SHOWN = "\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\ufffe\uffff"
# Breaks and direction marks, which a page confines to their own box and a terminal does not.
_MOVES_TEXT = "\t\n\u2028\u2029\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069"

_UNPRINTABLE = re.compile(f"[{_NEVER_SHOWN}]")
_HARMFUL = re.compile(f"[{_NEVER_SHOWN}{_MOVES_TEXT}]")
_WORD = re.compile(r"\S+ ?|\s")


def harmless(text: str) -> str:
    """One line for a terminal: control and direction characters become their JSON escapes."""
    return text if text.isprintable() else _HARMFUL.sub(_escape, text)


def printable(text: str) -> str:
    """Like `harmless`, for documents: lines, tabs and ordinary direction marks stay."""
    return text if text.isprintable() else _UNPRINTABLE.sub(_escape, text.replace("\r\n", "\n"))


def _escape(match: re.Match[str]) -> str:
    return json.dumps(match[0])[1:-1]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shorten(text: str, width: int) -> str:
    """One line of at most `width` terminal cells."""
    line = " ".join(text.split())
    return line if cell_len(line) <= width else chop_cells(line[: 4 * width], width - 1)[0] + "…"


def wrap(text: str, width: float, measure: Callable[[str], float] = cell_len) -> Iterator[str]:
    """At least one line. Unlike `textwrap`, it allows for wide characters."""
    for paragraph in text.split("\n"):
        if measure(paragraph) <= width:
            yield paragraph
            continue
        line, used = "", 0.0
        for word in _WORD.findall(paragraph):
            for piece in [word] if measure(word) <= width else chop_cells(word, 2):
                size = measure(piece)
                if line and used + size > width:
                    yield line.rstrip()
                    line, used = "", 0.0
                line, used = line + piece, used + size
        yield line.rstrip()
