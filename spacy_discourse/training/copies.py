"""Finding dialogues that are near-copies of each other, as most of Molweni's are."""

from collections import defaultdict, deque
from collections.abc import Iterable

from spacy.tokens import Doc

from ..graph import get_record
from ..units import find_units

Said = tuple[str | None, str]  # a unit's speaker and text

# So that a common unit, such as "ok", does not compare each dialogue with all the others.
_HOLDERS_KEPT = 20


def group_copies(docs: Iterable[Doc]) -> list[list[Doc]]:
    """A dialogue joins the group of an earlier one if they share over half the units of each.

    Copies without links are left out of a group that has some with links.
    """
    groups: list[list[Doc]] = []
    seen: list[tuple[set[Said], list[Doc]]] = []
    holders: dict[Said, deque[int]] = defaultdict(lambda: deque(maxlen=_HOLDERS_KEPT))
    for doc in docs:
        text = doc.text
        units = {(u["speaker"], text[u["start"] : u["end"]]) for u in find_units(doc)[0]}
        earlier = (seen[i] for i in sorted({i for unit in units for i in holders[unit]}))
        group = next((group for other, group in earlier if _are_copies(units, other)), [])
        if not group:
            groups.append(group)
        group.append(doc)
        for unit in units:
            holders[unit].append(len(seen))
        seen.append((units, group))
    return [list(filter(_has_links, group)) or group for group in groups]


def _are_copies(a: set[Said], b: set[Said]) -> bool:
    return 2 * len(a & b) > max(len(a), len(b))


def _has_links(doc: Doc) -> bool:
    record = get_record(doc)
    return bool(record and record["relations"])
