"""The segmenter against sentence splitting, and parsing from whole messages.

python benchmarks/segmenter.py GLOZZ corpus/disrpt/dev.json corpus/everyday/dev.json

A message is the gold units that share a `message`, joined by spaces. Of a folder of STAC's Glozz
files, where a message is a Turn, only the dev games count. "Inner starts" is the F1 of units that
start inside a message, and "All starts" counts every unit, as DISRPT does. Links and labels are
strict F1: both units must be exactly right. Brackets hold 95% bootstrap intervals over dialogues.
"""

from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.pipeline import Sentencizer

from spacy_discourse.cli.errors import run
from spacy_discourse.cli.options import Device, DeviceOption, ModelOption, load_pipeline
from spacy_discourse.corpus.glozz import find_annotations
from spacy_discourse.corpus.reading import read_corpus
from spacy_discourse.docs import gold_doc
from spacy_discourse.errors import InputError
from spacy_discourse.evaluation.bootstrap import MIN_DIALOGUES, count_edges, interval, intervals
from spacy_discourse.evaluation.edges import align
from spacy_discourse.evaluation.markdown import markdown_table
from spacy_discourse.evaluation.segments import count_starts
from spacy_discourse.graph import annotate
from spacy_discourse.training.reader import make_message_example
from spacy_discourse.workflow.corpora import STAC_DEV_GAMES

HEADER = ("Corpus", "Units", "Inner starts", "All starts", "Link", "Link+label")


def messages(nlp, example):
    return example.predicted._.discourse["edus"]


def sentences(nlp, example):
    text, split = example.text, Sentencizer()
    return [
        {**m, "start": m["start"] + sentence.start_char, "end": m["start"] + sentence.end_char}
        for m in messages(nlp, example)
        for sentence in split(nlp.make_doc(text[m["start"] : m["end"]])).sents
    ]


def gold_units(nlp, example):
    return example.reference._.discourse["edus"]


# The segmenter leaves given units alone, so it works only where there are none.
UNITS = {"whole messages": messages, "sentences": sentences, "segmenter": None, "gold": gold_units}


def read_held_out(path):
    dialogues = read_corpus(path)
    if find_annotations(path):
        dialogues = [dialogue for dialogue in dialogues if dialogue.id in STAC_DEV_GAMES]
    if len(dialogues) < MIN_DIALOGUES or not all("message" in u for d in dialogues for u in d):
        raise InputError(f'{path}: needs several held-out dialogues, whose units have a "message"')
    return dialogues


def cell(estimate):
    return f"{100 * estimate.value:.1f} [{100 * estimate.low:.1f}, {100 * estimate.high:.1f}]"


def measure(nlp, dialogues, find_units):
    examples = [make_message_example(nlp, gold_doc(nlp, dialogue)) for dialogue in dialogues]
    if find_units:
        for example in examples:
            annotate(example.predicted, find_units(nlp, example), [], segmented=True)
    for example, doc in zip(examples, nlp.pipe([e.predicted for e in examples]), strict=True):
        example.predicted = doc
    every, inner = zip(*map(count_starts, examples), strict=True)
    links = intervals(count_edges(align(e.reference, e.predicted) for e in examples))
    has_links = any(dialogue.relations for dialogue in dialogues)
    parsed = [cell(links[metric]) if has_links else "" for metric in ("link_f", "rel_f")]
    return cell(interval(inner)), f"{100 * interval(every).value:.1f}", *parsed


app = typer.Typer(add_completion=False)


@app.command(help=__doc__)
def main(
    gold: list[Path],
    model: ModelOption = None,
    segmenter: Annotated[
        Path | None, typer.Option(help="A pipeline to take the segmenter from.")
    ] = None,
    device: DeviceOption = Device.auto,
):
    corpora = {path: read_held_out(path) for path in gold}
    nlp = load_pipeline(model, device, segment=True)
    if segmenter:
        nlp.remove_pipe("discourse_segmenter")
        pipe = nlp.add_pipe("discourse_segmenter", source=spacy.load(segmenter), first=True)
        pipe.use_device(device.value)
    rows = []
    for path, dialogues in corpora.items():
        n_messages = sum(len({unit["message"] for unit in dialogue}) for dialogue in dialogues)
        title = f"{path}: {sum(map(len, dialogues)):,} units in {n_messages:,} messages"
        for name, find_units in UNITS.items():
            rows.append((title, name, *measure(nlp, dialogues, find_units)))
            title = ""
    print(markdown_table(HEADER, rows, names=2))


if __name__ == "__main__":
    run(app)
