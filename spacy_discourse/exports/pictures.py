"""The page and the SVG picture. Both begin with totals, so they wait for the last result."""

from collections.abc import Iterable
from typing import BinaryIO

from ..rendering.page import html_page
from ..rendering.scene import Scene
from ..rendering.svg import svg_picture


def join_html(scenes: Iterable[Scene], out: BinaryIO) -> None:
    out.writelines(map(str.encode, html_page(list(scenes))))


def join_svg(scenes: Iterable[Scene], out: BinaryIO) -> None:
    out.writelines(map(str.encode, svg_picture(list(scenes))))
