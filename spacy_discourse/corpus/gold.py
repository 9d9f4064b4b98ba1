"""Reading gold Docs, and writing corpora."""

import json
import logging
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..dialogue import Dialogue
from ..docs import gold_doc
from ..errors import InputError
from ..files import replacing
from ..formats import read
from ..formats.corpus_json import to_object
from ..transcript import find_messages
from .events import mark_events


def read_gold(nlp: Language, path: Path) -> Iterator[Doc]:
    """The Docs of a `.spacy` file, a corpus JSON file, or a folder of either kind."""
    if files := sorted(path.rglob("*.spacy")):
        for file in files:
            yield from read_gold(nlp, file)
    elif path.suffix.lower() == ".spacy":
        try:
            docs = DocBin(store_user_data=True).from_disk(path)
        except ValueError, KeyError, TypeError, zlib.error:
            raise InputError(f"{path}: not a .spacy file, or a damaged one") from None
        yield from docs.get_docs(nlp.vocab)
    else:
        yield from (gold_doc(nlp, dialogue) for dialogue in mark_events(read(path)))


def write_corpus(nlp: Language, dialogues: Iterable[Dialogue], path: Path) -> None:
    """Write `.spacy`, `.json` or `.jsonl`, by the path's ending."""
    ending = path.suffix.lower()
    if ending not in (".spacy", ".json", ".jsonl"):
        raise InputError(f"{path}: the output must end in .spacy, .json or .jsonl")
    with replacing(path) as file:
        if ending == ".spacy":
            file.write(_to_docbin(nlp, dialogues).to_bytes())
            return
        lines = [json.dumps(to_object(dialogue)) for dialogue in dialogues]
        text = "\n".join(lines) if ending == ".jsonl" else "[\n" + ",\n".join(lines) + "\n]"
        file.write(f"{text}\n".encode())


def _to_docbin(nlp: Language, dialogues: Iterable[Dialogue]) -> DocBin:
    """Each unit takes one line, so that commands which see only the text find the same units."""
    docs = DocBin(attrs=["ORTH"], store_user_data=True)
    ambiguous = []
    for dialogue in dialogues:
        lines = [{**unit, "text": " ".join(unit["text"].splitlines())} for unit in dialogue]
        docs.add(doc := gold_doc(nlp, replace(dialogue, messages=lines)))
        if len(find_messages(doc.text)) != len(lines):
            ambiguous.append(dialogue.id)
    if ambiguous:
        logging.getLogger(__name__).warning(
            "In %d dialogues, the first being %r, a speaker does not read as a name. Stock "
            "`spacy evaluate` will find other units there; training and `spacy-discourse "
            "evaluate` are not affected.",
            len(ambiguous),
            ambiguous[0],
        )
    return docs
