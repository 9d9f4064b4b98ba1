"""Each corpus's train, dev and test splits."""

from collections.abc import Callable

from ..corpus.events import Events, mark_events
from ..corpus.statistics import without_duplicates
from ..dialogue import Dialogue
from ..errors import InputError
from ..formats import read
from .disrpt import mark_messages, read_disrpt
from .irc import MESSAGES, read_archive
from .sources import Sources

Splits = dict[str, list[Dialogue]]

# STAC has no official dev set. Whole games are held out, since players recur within a game.
STAC_DEV_GAMES = {
    "pilot04",
    "s1-league1-game3",
    "s1-league2-game2",
    "s2-league5-game2",
    "s2-league8-game1",
}


def everyday(sources: Sources) -> Splits:
    folder = sources.project / "assets" / "everyday"
    return {
        split: [d for path in sorted((folder / split).glob("*.jsonl")) for d in read(path)]
        for split in ("train", "dev", "test")
    }


def stac(sources: Sources) -> Splits:
    # Three games stand twice in the release.
    distinct = without_duplicates(read(sources.get("stac/train.json")))
    return {
        "train": [d for d in distinct if d.id not in STAC_DEV_GAMES],
        "dev": [d for d in distinct if d.id in STAC_DEV_GAMES],
        "test": read(sources.get("stac/test.json")),
    }


def disrpt(sources: Sources) -> Splits:
    """`stac`, with the messages that DISRPT's files show."""
    files = (f"disrpt-stac/eng.sdrt.stac_{part}.conllu" for part in ("train", "dev", "test"))
    games = [dialogue for name in files for dialogue in read_disrpt(sources.get(name))]
    return {split: mark_messages(some, games) for split, some in stac(sources).items()}


def segments(sources: Sources) -> Splits:
    """The corpora that mark units inside messages, together."""
    first, second = everyday(sources), disrpt(sources)
    return {split: first[split] + second[split] for split in first}


def molweni(sources: Sources) -> Splits:
    train = read(sources.mirrored("molweni/train_8771.json") or sources.get("molweni/train.json"))
    for dialogue in train:
        for link in dialogue.relations:
            if link["type"] == "C":  # one link's label is a slip of the keyboard
                link["type"] = None
    return {"train": train, **{s: read(sources.get(f"molweni/{s}.json")) for s in ("dev", "test")}}


def msdc(sources: Sources) -> Splits:
    files = {"train": "TRAIN_307", "dev": "VAL_100", "test": "TEST_133"}
    return {
        split: mark_events(read(sources.get(f"msdc/{name}_bert_reformat.json")), Events.msdc)
        for split, name in files.items()
    }


def irc(sources: Sources) -> Splits:
    if not sources.mirror or sources.mirrored("irc/source.zip"):
        return read_archive(sources.get("irc/source.zip"), MESSAGES)
    files = {split: sources.mirror / f"irc/reply-links-{split}.json" for split in MESSAGES}
    if missing := [path for path in files.values() if not path.is_file()]:
        raise InputError(
            f"{missing[0]}: missing from the mirror. Add it or irc/source.zip, or leave the "
            "mirror out to download the corpus."
        )
    return {split: read(path) for split, path in files.items()}


CORPORA: dict[str, Callable[[Sources], Splits]] = {
    corpus.__name__: corpus for corpus in (everyday, stac, disrpt, segments, molweni, msdc, irc)
}
