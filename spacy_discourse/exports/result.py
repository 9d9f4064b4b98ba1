"""What every writer takes."""

from typing import NamedTuple

from spacy.tokens import Doc

from ..rendering.scene import Scene, make_scene


class Result(NamedTuple):
    id: str | int  # need not be unique
    doc: Doc
    gold: Doc | None = None  # drawn against `doc` in text, HTML and SVG
    position: int = 0  # among all the dialogues of the output

    def scene(self) -> Scene:
        return make_scene(self.id, self.doc, self.gold)
