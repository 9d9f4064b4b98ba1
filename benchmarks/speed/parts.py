"""The work around the model: readers, decoders, outputs and conversion."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc
from spacy.util import registry

from spacy_discourse import Dialogue, DiscourseGraph, read
from spacy_discourse.corpus.gold import write_corpus
from spacy_discourse.corpus.reading import read_corpus
from spacy_discourse.exports import WRITERS, Result
from spacy_discourse.formats import FORMATS
from spacy_discourse.pairs import Decoder, Ints, PairScores

from .files import FILE_TEXT
from .inputs import STAC, Inputs, count, load, parse
from .measure import typical_seconds
from .report import Cell, Report, Table

_QUERIES: dict[str, Callable[[DiscourseGraph], object]] = {
    "`edus` and `relations`": lambda graph: graph.relations,
    "`to_dict()`": DiscourseGraph.to_dict,
    "`threads()`": DiscourseGraph.threads,
    "`unanswered()`": DiscourseGraph.unanswered,
}


def readers(inputs: Inputs) -> Report:
    messages, rows = inputs.meeting_units(5000), []
    for name in FORMATS:
        path = inputs.scratch / f"{name}.txt"
        path.write_text(FILE_TEXT[name](messages), "utf-8", newline="")
        rows.append(_row(name, len(messages), partial(read, path)))
    method = f"`read` on {len(messages):,} one-clause messages, with recognising the format."
    return _report("Readers", method, "Format", rows)


def decoders(inputs: Inputs) -> Report:
    rows = []
    for title, dialogues in (("STAC dev", inputs.stac()), ("an IRC log", [inputs.irc_log(200)])):
        scores = _pair_scores(dialogues)  # loading a pipeline also registers the decoders
        names = [name for name in registry.misc.get_all() if name.startswith("spacy_discourse.")]
        for name in sorted(name for name in names if "Decoder" in name):
            work = partial(_decode_all, registry.misc.get(name)(), scores)
            rows.append(_row(f"`{name.split('.')[1]}`, {title}", count(dialogues), work))
    return _report("Decoders", "On the ready model's scores.", "Decoder", rows)


def _pair_scores(dialogues: Sequence[Dialogue]) -> list[PairScores]:
    nlp, seen = load(), []
    parser: Any = nlp.get_pipe("discourse_parser")
    decode = parser.decoder

    def keep(scores: PairScores) -> Ints:
        seen.append(scores)
        return decode(scores)

    parser.decoder = keep
    parse(nlp, dialogues)
    return seen


def _decode_all(decode: Decoder, scores: Sequence[PairScores]) -> list[Ints]:
    return list(map(decode, scores))


def outputs(inputs: Inputs) -> Report:
    dialogues = [*inputs.stac(), inputs.irc_log(1000)]
    docs = parse(load(), dialogues)
    records = [dict(doc._.discourse) for doc in docs]

    def fresh() -> list[Doc]:
        """Without what an earlier pass has cached on the graphs."""
        for doc, record in zip(docs, records, strict=True):
            doc._.discourse = record
        return docs

    def ask(query: Callable[[DiscourseGraph], object]) -> list[object]:
        return [query(doc._.discourse) for doc in fresh()]

    def write(name: str) -> None:
        WRITERS[name]((Result(i, doc) for i, doc in enumerate(fresh())), io.BytesIO())

    work: dict[str, Callable[[], object]] = {
        **{title: partial(ask, query) for title, query in _QUERIES.items()},
        **{f"`--format {name}`": partial(write, name) for name in WRITERS},
    }
    rows = [_row(title, count(dialogues), one) for title, one in work.items()]
    method = f"On the parsed STAC dev and an IRC log, {count(dialogues):,} units in all."
    return _report("Queries, writers and rendering", method, "Output", rows)


def conversion(inputs: Inputs) -> Report:
    nlp, corpus, docbin = spacy.blank("en"), STAC / "dev.json", inputs.scratch / "dev.spacy"

    def convert(source: Path, output: Path) -> None:
        write_corpus(nlp, read_corpus(source), output)

    jobs = {
        "STAC dev, JSON to `.spacy`": (corpus, docbin),
        "STAC dev, `.spacy` to JSON": (docbin, docbin.with_suffix(".json")),
    }
    if inputs.glozz_folder:
        jobs["Glozz to JSON"] = (inputs.glozz_folder, inputs.scratch / "glozz.json")
    rows = [
        _row(title, count(read_corpus(source)), partial(convert, source, output))
        for title, (source, output) in jobs.items()
    ]
    return _report("Conversion", "`convert` without its start-up.", "Corpus", rows)


def _row(title: str, units: int, work: Callable[[], object]) -> Sequence[Cell]:
    took = typical_seconds(work, passes=3, limit=1)
    return title, units / took, 1e6 * took / units


def _report(title: str, method: str, subject: str, rows: Sequence[Sequence[Cell]]) -> Report:
    method += " The median of up to 3 passes."
    return Report(Table(title, method, (subject, "Units a second", "µs a unit"), rows))
