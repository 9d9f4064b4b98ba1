"""Finding dialogues that are near-copies of each other, as most of Molweni's are."""

from collections import Counter
from collections.abc import Iterable

from spacy.tokens import Doc

from ..units import find_units


def group_copies(docs: Iterable[Doc]) -> list[list[Doc]]:
    """Each dialogue joins the earlier group that has over half of its units, or starts its own."""
    groups: list[list[Doc]] = []
    first_seen_in: dict[tuple[str | None, str], int] = {}
    for doc in docs:
        text = doc.text
        units = [(u["speaker"], text[u["start"] : u["end"]]) for u in find_units(doc)[0]]
        shared = Counter(first_seen_in[unit] for unit in units if unit in first_seen_in)
        group = next((i for i, count in shared.items() if 2 * count > len(units)), len(groups))
        if group == len(groups):
            groups.append([])
        groups[group].append(doc)
        for unit in units:
            first_seen_in.setdefault(unit, group)
    return groups
