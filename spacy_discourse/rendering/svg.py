"""The still picture. SVG does not lay out text, so widths are estimated here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from unicodedata import bidirectional

from rich.cells import cell_len

from .colours import label_colours
from .lanes import arcs, ends
from .links import ShownLink
from .scene import Row, Scene
from .strings import printable, shorten, wrap
from .templating import fill, label_name

# In pixels.
_PADDING = 24
_HEADER = 58
_LINE = 20
_ROW_GAP = 16
_LANE = 12
_TEXT_WIDTH = 520


def svg_picture(scenes: Sequence[Scene]) -> Iterator[str]:
    panels = [_Panel(scene) for scene in scenes]
    tops = list(accumulate((panel.height for panel in panels), initial=_PADDING // 2))
    return fill(
        "picture.svg",
        panels=zip(panels, tops, strict=False),
        width=max((panel.width for panel in panels), default=2 * _PADDING),
        height=tops[-1],
        padding=_PADDING,
        line_height=_LINE,
        colours=label_colours(),
        measure=_width,
        tag_text=_tag_text,
        name_text=_name_text,
    )


@dataclass
class _Bubble:
    row: Row
    lines: list[str]
    y: int  # the middle of its first line

    @property
    def width(self) -> int:
        return max(map(_width, self.lines)) + 22

    @property
    def right_to_left(self) -> bool:
        strong = (kind for kind in map(bidirectional, self.row.text) if kind in ("L", "R", "AL"))
        return next(strong, "L") != "L"


class _Panel:
    """One dialogue. Its columns are labels, arcs, avatars, numbers, names, text and times."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.bubbles = []
        y = _HEADER + _LINE
        for row in scene.rows:
            lines = list(wrap(printable(row.text).expandtabs(4), _TEXT_WIDTH, _width))
            self.bubbles.append(_Bubble(row, lines, y))
            y += max(len(lines), len(row.links)) * _LINE + _ROW_GAP
        self.height = y

        self.arcs = arcs(scene.links)
        tags = max((_width(_tag_text(link), 11) + 16 for link in scene.links), default=0)
        names = max((_width(_name_text(row), 14) for row in scene.rows), default=0)
        times = max((_width(f"{row.day} {row.clock}", 11) for row in scene.rows), default=0)
        self.tags_end = _PADDING + tags
        self.arcs_end = self.tags_end + 30 + max((lane for _, lane in self.arcs), default=0) * _LANE
        self.avatar_x = self.arcs_end + 15
        self.number_end = self.avatar_x + 18 + _width(str(len(scene.rows)), 11)
        self.name_x = self.number_end + 8
        self.text_x = self.name_x + names + 10
        text_end = self.text_x + max((bubble.width for bubble in self.bubbles), default=0)
        heading = _width(shorten(scene.title, 60), 18) + _width(scene.summary, 12) + 40
        self.width = max(text_end + 16 + times, heading, 480) + _PADDING

    def paths(self) -> Iterator[tuple[ShownLink, str, str]]:
        """Each link with the paths of its line and of its arrowhead."""
        x = self.arcs_end
        for link, lane in self.arcs:
            upper, lower = ends(link)
            top, bottom = sorted((self.bubbles[upper].y + 5, self.bubbles[lower].y - 5))
            reach = 20 + lane * _LANE
            r = min(13, (bottom - top) // 2)
            line = (
                f"M{x} {top}h{r - reach}a{r} {r} 0 0 0 {-r} {r}"
                f"V{bottom - r}a{r} {r} 0 0 0 {r} {r}H{x - 5}"
            )
            yield link, line, f"M{x + 1} {top if link.child < link.head else bottom}l-7 -4v8z"


def _tag_text(link: ShownLink) -> str:
    mark = f"{link.verdict.mark} " if link.verdict else ""
    arrow = "↑" if link.head < link.child else "↓"
    return f"{mark}{shorten(printable(label_name(link.label)), 28)} {arrow}{link.head}"


def _name_text(row: Row) -> str:
    return shorten(printable(row.speaker), 20)


@lru_cache(maxsize=4096)
def _width(text: str, font_size: int = 13) -> int:
    """A little more than the text takes in a common sans-serif font."""
    capitals = sum(map(str.isupper, text))
    broad = sum(map(text.count, "mwMW@%—…"))
    narrow = sum(map(text.count, " iljtfrI.,:;!'|"))
    return round(
        font_size * (0.58 * cell_len(text) + 0.13 * capitals + 0.3 * broad - 0.26 * narrow)
    )
