"""`spacy-discourse compare`"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..corpus.reading import read_corpus
from ..dialogue import Dialogue
from ..errors import InputError
from ..evaluation.bootstrap import SAMPLES, Estimate, Fractions, count_dialogues, paired_bootstrap
from ..rendering.strings import harmless
from .options import destination, refuse_overwriting
from .stats import print_table

_MAX_SAMPLES = 1_000_000
_FEW_DIALOGUES = 30
_TITLES = {
    "link_f": "link, strict",
    "rel_f": "link+label, strict",
    "link_rooted_f": "link, rooted",
    "rel_rooted_f": "link+label, rooted",
}


def compare(
    gold: Annotated[Path, typer.Argument(help="Corpus JSON, JSON Lines or .spacy.")],
    a: Annotated[Path, typer.Argument(help="What `parse GOLD --format json` or jsonl wrote.")],
    b: Annotated[Path, typer.Argument(help="The same from another system.")],
    samples: Annotated[
        int, typer.Option(min=100, max=_MAX_SAMPLES, help="How often to resample the dialogues.")
    ] = SAMPLES,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the result, from 0 to 1, as JSON.")
    ] = None,
) -> None:
    """Test whether two systems differ, with a paired bootstrap over dialogues."""
    refuse_overwriting(output, [gold, a, b])
    dialogues = read_corpus(gold)
    if not any(dialogue.relations for dialogue in dialogues):
        raise InputError(f"{gold}: holds no gold relations to score against")
    counts = _count(dialogues, a), _count(dialogues, b)
    with _blaming(gold):
        results = paired_bootstrap(*counts, samples=samples, seed=seed)
    if len(dialogues) < _FEW_DIALOGUES:
        warning = f"With under {_FEW_DIALOGUES} dialogues, intervals and p tend to be too small."
        print(warning, file=sys.stderr)
    if output:
        scores = {f"discourse_{metric}": asdict(result) for metric, result in results.items()}
        with destination(output) as file:
            file.write(json.dumps(scores, indent=2).encode() + b"\n")
    if str(output) == "-":
        return
    print(f"A: {harmless(str(a))}\nB: {harmless(str(b))}")
    print(f"{len(dialogues):,} dialogues, {samples:,} samples, seed {seed}")
    print_table(
        ["F1 [95% interval]", "A", "B", "A - B", "p, two-sided"],
        (
            [_TITLES[metric], _cell(r.a), _cell(r.b), _cell(r.difference, "+"), f"{r.p:.2g}"]
            for metric, r in results.items()
        ),
    )


def _count(gold: list[Dialogue], path: Path) -> Fractions:
    predicted = read_corpus(path)
    with _blaming(path):
        if not all(dialogue.segmented for dialogue in predicted):
            raise InputError("holds no predictions; `parse GOLD --format json` writes them")
        return count_dialogues(gold, predicted)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _cell(estimate: Estimate, sign: str = "") -> str:
    value, low, high = (f"{100 * number:{sign}.2f}" for number in asdict(estimate).values())
    return f"{value} [{low}, {high}]"
