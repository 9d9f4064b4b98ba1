"""`Doc._.discourse`: units, relations and the graph that they form."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc, Span

from .labels import ANSWER
from .questions import QUESTION_LABELS, is_question
from .record import FORMAT_VERSION, Link, Unit

if TYPE_CHECKING:
    import networkx

_USER_DATA_KEY = "spacy_discourse"


@dataclass(frozen=True, slots=True)
class EDU:
    """An elementary discourse unit: a message, or one clause of it."""

    doc: Doc = field(repr=False)
    i: int
    text: str
    speaker: str | None
    message: int = field(repr=False)
    start: int = field(repr=False)
    end: int = field(repr=False)
    is_event: bool = field(repr=False)
    is_notice: bool = field(default=False, repr=False)
    id: str | int | None = field(default=None, repr=False)
    time: str | float | None = field(default=None, repr=False)
    reply_to: str | int | None = field(default=None, repr=False)
    thread: str | int | None = field(default=None, repr=False)

    @property
    def span(self) -> Span:
        if self.text:
            span = self.doc.char_span(self.start, self.end, alignment_mode="expand")
            return self.doc[:0] if span is None else span
        # A blank unit has no tokens; it stands just after its speaker's colon.
        before = self.doc.char_span(0, self.start, alignment_mode="expand")
        position = 0 if before is None else before.end
        return self.doc[position:position]


@dataclass(frozen=True, slots=True)
class Relation:
    """A link from the unit that is responded to or built on (`head`) to the unit that does so."""

    head: EDU
    child: EDU
    label: str | None
    score: float


class DiscourseGraph(dict[str, Any]):
    """A read-only view of the record on a Doc.

    It is also that record, a dict of plain data, because spaCy serialises nothing else.
    """

    def __init__(self, doc: Doc, record: Mapping[str, Any]) -> None:
        if record["version"] > FORMAT_VERSION:
            raise ValueError(
                f"This Doc's discourse graph has format {record['version']}, which is newer than "
                f"this release reads ({FORMAT_VERSION}). Upgrade spacy-discourse."
            )
        super().__init__(record)
        self.doc = doc

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return dict, (dict(self),)

    def __repr__(self) -> str:
        return f"DiscourseGraph({len(self['edus'])} units, {len(self['relations'])} relations)"

    def _repr_html_(self) -> str:
        from .rendering import render

        return render(self.doc)._repr_html_()

    @cached_property
    def edus(self) -> list[EDU]:
        text = self.doc.text
        return [
            EDU(self.doc, i, text[unit["start"] : unit["end"]], **unit)
            for i, unit in enumerate(self["edus"])
        ]

    @cached_property
    def relations(self) -> list[Relation]:
        edus = self.edus
        return [
            Relation(edus[link["x"]], edus[link["y"]], link["type"], link.get("score", 1.0))
            for link in self["relations"]
        ]

    @property
    def roots(self) -> list[EDU]:
        """The units with no parent."""
        return [edu for edu in self.edus if not self._parents[edu.i]]

    def parents(self, edu: EDU) -> list[EDU]:
        return self._in_order(self._parents[edu.i])

    def children(self, edu: EDU) -> list[EDU]:
        return self._in_order(self._children[edu.i])

    def threads(self) -> list[list[EDU]]:
        """The connected groups of units, in order of their first unit."""
        threads, seen = [], set[int]()
        for i in range(len(self["edus"])):
            if i not in seen:
                seen |= (group := _reachable(i, self._parents, self._children))
                threads.append(self._in_order(group))
        return threads

    def answers(self) -> list[Relation]:
        """The question-answer relations: each `head` asks, and its `child` answers."""
        return [relation for relation in self.relations if relation.label == ANSWER]

    def unanswered(self) -> list[EDU]:
        """The questions that no unit answers."""
        answered = {relation.head.i for relation in self.answers()}
        asking = {r.child.i for r in self.relations if r.label in QUESTION_LABELS}
        return [
            edu
            for edu in self.edus
            if edu.i not in answered
            and not edu.is_event
            and is_question(edu.text, labelled_as_one=edu.i in asking)
        ]

    def context(self, edu: EDU) -> list[EDU]:
        """The units that this one depends on, directly or not, in order and without itself."""
        return self._in_order(_reachable(edu.i, self._parents) - {edu.i})

    def to_dict(self) -> dict[str, Any]:
        """One corpus JSON object."""
        text = self.doc.text
        return {
            "edus": [
                {"speaker": unit["speaker"], "text": text[unit["start"] : unit["end"]], **unit}
                for unit in self["edus"]
            ],
            "relations": [{**link, "score": link.get("score", 1.0)} for link in self["relations"]],
        }

    def to_networkx(self) -> "networkx.DiGraph":  # noqa: UP037 (`inspect` would evaluate it)
        """A new graph over unit indices, with `speaker` and `text`, `label` and `score`."""
        import networkx  # slow to import, and every spaCy program imports this module

        graph = networkx.DiGraph()
        graph.add_nodes_from((e.i, {"speaker": e.speaker, "text": e.text}) for e in self.edus)
        graph.add_edges_from(
            (r.head.i, r.child.i, {"label": r.label, "score": r.score}) for r in self.relations
        )
        return graph

    @cached_property
    def _parents(self) -> list[list[int]]:
        return self._neighbours("y", "x")

    @cached_property
    def _children(self) -> list[list[int]]:
        return self._neighbours("x", "y")

    def _neighbours(self, source: str, target: str) -> list[list[int]]:
        neighbours: list[list[int]] = [[] for _ in self["edus"]]
        for link in self["relations"]:
            neighbours[link[source]].append(link[target])
        return neighbours

    def _in_order(self, indices: Iterable[int]) -> list[EDU]:
        return [self.edus[i] for i in sorted(set(indices))]  # a pair may have several labels


def _reachable(start: int, *directions: Sequence[list[int]]) -> set[int]:
    """Not networkx's search: importing that library would slow the start of every command."""
    found, frontier = {start}, [start]
    for unit in frontier:
        for neighbours in directions:
            frontier += [other for other in neighbours[unit] if other not in found]
            found.update(neighbours[unit])
    return found


def get_graph(doc: Doc) -> DiscourseGraph | None:
    stored = get_record(doc)
    if stored is None or (isinstance(stored, DiscourseGraph) and stored.doc is doc):
        return stored
    # Keeping the view makes `doc._.discourse` cheap inside a loop.
    graph = doc.user_data[_USER_DATA_KEY] = DiscourseGraph(doc, stored)
    return graph


def set_graph(doc: Doc, record: Mapping[str, Any] | None) -> None:
    if record is None:
        doc.user_data.pop(_USER_DATA_KEY, None)
    elif "version" not in record:
        raise ValueError("Doc._.discourse takes None, or the graph of a Doc with the same text.")
    else:
        doc.user_data[_USER_DATA_KEY] = dict(record)


def get_record(doc: Doc) -> Mapping[str, Any] | None:
    """The stored data alone. Unlike the view, it leaves the Doc free of reference cycles."""
    record = doc.user_data.get(_USER_DATA_KEY)
    # A slice made by `Span.as_doc` inherits the whole Doc's record, whose offsets do not fit it.
    return record if record and record.get("length") in (None, _length(doc)) else None


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def annotate(doc: Doc, units: Sequence[Unit], links: Sequence[Link], *, segmented: bool) -> None:
    """Replace the Doc's graph. `segmented` says that nothing may split the units further."""
    record = {"edus": list(units), "relations": list(links), "segmented": segmented}
    set_graph(doc, {"version": FORMAT_VERSION, "length": _length(doc), **record})


Doc.set_extension("discourse", getter=get_graph, setter=set_graph, force=True)
