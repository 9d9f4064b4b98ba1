"""Parsing a chat as it happens."""

from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .dialogue import Dialogue
from .docs import doc_from_edus, doc_from_messages, gold_doc
from .graph import EDU, Relation
from .models.conversation import Conversation
from .record import Link
from .units import find_units

_HISTORY = 50  # earlier units, of which the model reads the latest and recalls a few


class LiveDialogue:
    """Links each message to the recent ones, at a cost that does not grow with the history."""

    def __init__(self, nlp: Language) -> None:
        from .pipeline.parser import find_parser, from_parser_on
        from .pipeline.segmenter import DiscourseSegmenter

        self.nlp = nlp
        self.edus: list[EDU] = []
        self.relations: list[Relation] = []
        self._parser = find_parser(nlp)
        self._from_parser_on = from_parser_on(nlp)
        self._all_but_segmenters = [
            name for name, pipe in nlp.pipeline if not isinstance(pipe, DiscourseSegmenter)
        ]
        self._items: list[dict[str, Any]] = []

    def add(
        self, speaker: str | None, text: str, *, id: str | int | None = None, time: Any = None
    ) -> list[Relation]:
        """Add a message and return the links to its units. Links once given never change."""
        message = {"speaker": speaker, "text": text, "id": id, "time": time}
        doc = doc_from_messages(self.nlp, [message])
        graph = self.nlp(doc, disable=self._all_but_segmenters)._.discourse
        number = self.edus[-1].message + 1 if self.edus else 0
        first = len(self.edus)
        items = [{**unit, "message": number} for unit in graph.to_dict()["edus"]]

        start = max(first - _HISTORY, 0)
        window = doc_from_edus(self.nlp, self._items[start:] + items)
        window = self.nlp(window, disable=self._from_parser_on)
        conversation = Conversation.of(window, find_units(window)[0], context=first - start)
        links = self._parser.decode(self._parser.score_pairs([conversation])[0])

        self._items += items
        self.edus += [replace(edu, i=first + edu.i, message=number) for edu in graph.edus]
        added = [
            Relation(self.edus[start + r["x"]], self.edus[start + r["y"]], r["type"], r["score"])
            for r in links
        ]
        self.relations += added
        return added

    def to_doc(self) -> Doc:
        """The whole chat so far, with the links that were given."""
        links = [Link(x=r.head.i, y=r.child.i, type=r.label, score=r.score) for r in self.relations]
        return gold_doc(self.nlp, Dialogue("live", self._items, links))
