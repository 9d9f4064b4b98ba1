"""How far a parser's links move under changes that should not matter, on gold units.

python benchmarks/robustness.py [--model PATH] corpus/stac/dev.json corpus/everyday/dev.json

Pairs of figures are strict link / link+label F1. "Same" scores the links after a change against
those before it. "Attached" is the share of dialogues with a link to the earlier talk; such links
also count as wrong in the other columns.
"""

import random
import re
from collections import Counter
from itertools import product
from pathlib import Path

import typer
from spacy.lang.en.stop_words import STOP_WORDS

from spacy_discourse import doc_from_edus
from spacy_discourse.cli.errors import run
from spacy_discourse.cli.options import Device, DeviceOption, ModelOption, load_pipeline
from spacy_discourse.corpus.reading import read_corpus
from spacy_discourse.errors import InputError
from spacy_discourse.evaluation.edges import Edges
from spacy_discourse.evaluation.markdown import markdown_table
from spacy_discourse.evaluation.scorer import Tally

HEADER = ("Corpus", "Change", "Same", "Gold F1", "Difference", "Attached")
EARLIER_UNITS = 10
# Made up, so that no text holds them by chance, and enough for the busiest log.
NAMES = ["".join(letters).title() for letters in product("bdkmtvz", "aeio", "lnr", "aiu", "kmsv")]


def rename(units, rng):
    """New names for the speakers, also where a text has their name or first name, in any case.

    Nicknames stay, and so do words such as "will", "A" or "2", which are seldom meant as names.
    """
    speakers = list(dict.fromkeys(unit["speaker"] for unit in units if unit.get("speaker")))
    new = dict(zip(speakers, rng.sample(NAMES, len(speakers)), strict=True))
    first = {s: match[0].lower() for s in speakers if (match := re.match(r"[A-Z][a-z]{2,}\b", s))}
    bearers = Counter(first.values())
    called = {name: new[speaker] for speaker, name in first.items() if bearers[name] == 1}
    called |= {speaker.lower(): new[speaker] for speaker in speakers}
    names = [n for n in called if len(n) > 1 and not n.isdigit() and n not in STOP_WORDS]
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    mention = re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)", re.IGNORECASE)
    return [
        {
            **unit,
            "speaker": new.get(unit.get("speaker")),
            "text": mention.sub(lambda match: called.get(match[0].lower(), match[0]), unit["text"]),
        }
        for unit in units
    ]


def recase(units, change):
    return [{**unit, "text": change(unit["text"])} for unit in units]


def after_other_talk(dialogue, corpus, rng):
    """The dialogue after the start of another, whose speakers get new names.

    The other has a different id, which in STAC is another game, and is long enough if any is.
    """
    others = [other for other in corpus if other.id != dialogue.id]
    other = rng.choice([other for other in others if len(other) >= EARLIER_UNITS] or others)
    talk = rename(other.messages, rng)[:EARLIER_UNITS]
    messages = [
        *(("earlier", unit.get("message", i)) for i, unit in enumerate(talk)),
        *(("own", unit.get("message", i)) for i, unit in enumerate(dialogue)),
    ]
    number = {message: i for i, message in enumerate(dict.fromkeys(messages))}
    return [{**u, "message": number[m]} for u, m in zip([*talk, *dialogue], messages, strict=True)]


def parse(nlp, corpus, changed):
    """Each dialogue's links. Earlier talk has negative numbers, and its own links are left out."""
    parsed = []
    docs = nlp.pipe(doc_from_edus(nlp, units) for units in changed)
    for dialogue, units, doc in zip(corpus, changed, docs, strict=True):
        added = len(units) - len(dialogue)
        links = [
            link for link in doc._.discourse["relations"] if max(link["x"], link["y"]) >= added
        ]
        parsed.append(Edges.of(links, range(-added, len(dialogue))))
    return parsed


def f1(wanted, found):
    """Of links, and of labels if there are any to find."""
    tally = Tally()
    for pair in zip(wanted, found, strict=True):
        tally.add(*pair)
    has_labels = any(any(edges.labels.values()) for edges in wanted)
    return [100 * counts.prf["f"] for counts in (tally.link, tally.rel)[: 1 + has_labels]]


def cell(figures, sign=""):
    return " / ".join(f"{figure:{sign}z.1f}" for figure in figures)


def measure(nlp, corpus, seed):
    rng = random.Random(seed)
    changes = {
        "new names": [rename(dialogue, rng) for dialogue in corpus],
        "upper case": [recase(dialogue, str.upper) for dialogue in corpus],
        "lower case": [recase(dialogue, str.lower) for dialogue in corpus],
        "earlier talk": [after_other_talk(dialogue, corpus, rng) for dialogue in corpus],
    }
    gold = [Edges.of(dialogue.relations, range(len(dialogue))) for dialogue in corpus]
    before = parse(nlp, corpus, corpus)
    base = f1(gold, before)
    yield "none", "", cell(base), "", ""
    for name, changed in changes.items():
        after = parse(nlp, corpus, changed)
        scores = f1(gold, after)
        gaps = (score - old for score, old in zip(scores, base, strict=True))
        attached = sum(any(min(pair) < 0 for pair in edges.labels) for edges in after)
        share = f"{attached / len(corpus):.0%} of {len(corpus)}" if name == "earlier talk" else ""
        yield name, cell(f1(before, after)), cell(scores), cell(gaps, "+"), share


app = typer.Typer(add_completion=False)


@app.command(help=__doc__)
def main(
    gold: list[Path], model: ModelOption = None, seed: int = 0, device: DeviceOption = Device.auto
):
    corpora = {path: read_corpus(path) for path in gold}
    for path, corpus in corpora.items():
        if len({d.id for d in corpus}) < 2 or not any(d.relations for d in corpus):
            raise InputError(f"{path}: needs gold relations, and dialogues with different ids")
    nlp = load_pipeline(model, device)
    rows = [(str(p), *row) for p, corpus in corpora.items() for row in measure(nlp, corpus, seed)]
    print(markdown_table(HEADER, rows, names=2))


if __name__ == "__main__":
    run(app)
