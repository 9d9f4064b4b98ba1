"""`spacy-discourse evaluate`"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..corpus.gold import read_gold
from ..errors import InputError
from ..evaluation.pipeline import evaluate_parser
from ..graph import get_record
from ..rendering import report_page
from ..training.reader import make_example
from .options import (
    Device,
    DeviceOption,
    ModelOption,
    destination,
    load_pipeline,
    progress,
    refuse_overwriting,
)
from .stats import print_table

_COLUMNS = {"p": "P", "r": "R", "f": "F1", "interval": "95% interval", "gold": "Gold"}


def evaluate(
    gold: Annotated[Path, typer.Argument(help="Corpus JSON, JSON Lines or .spacy.")],
    model: ModelOption = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the scores, from 0 to 1, as JSON.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(help="Write a page with the confusion matrix and F1 by distance.")
    ] = None,
    device: DeviceOption = Device.auto,
) -> None:
    """Score a parser against a labelled corpus."""
    for path in (output, html):
        refuse_overwriting(path, [gold])
    nlp = load_pipeline(model, device)
    examples = [make_example(nlp, doc) for doc in read_gold(nlp, gold)]
    records = (get_record(example.reference) for example in examples)
    if not any(record and record["relations"] for record in records):
        raise InputError(f"{gold}: holds no gold relations to score against")
    scores = evaluate_parser(nlp, progress(examples, "Parsing"))
    for path in filter(None, (output, html)):
        is_page = path is html or path.suffix.lower() == ".html"
        with destination(path) as file:
            file.write((report_page(scores) if is_page else json.dumps(scores, indent=2)).encode())
    if str(output) != "-":
        _print_report({key.removeprefix("discourse_"): value for key, value in scores.items()})


def _print_report(scores: dict[str, Any]) -> None:
    def row(name: str) -> dict[str, Any]:
        interval = (scores["intervals"] or {}).get(f"{name}_f")
        return {part: scores.get(f"{name}_{part}") for part in "prf"} | {"interval": interval}

    overall = {
        "link, strict": row("link"),
        "link+label, strict": row("rel"),
        "link, rooted": row("link_rooted"),
        "link+label, rooted": row("rel_rooted"),
        "links of multi-parent units": row("multi_parent"),
        "multi-parent units, all parents": {"r": scores["multi_parent_whole"]},
    }
    if scores.get("spoken_link_f") is not None:
        overall["links between spoken units (A-L)"] = {"f": scores["spoken_link_f"]}
    rules = {
        "previous unit": {"f": scores["rule_link_f"]["previous"]},
        "naming": {"f": scores["rule_link_f"]["naming"]},
    }
    _print_rows("Overall", overall)
    _print_rows("Trivial rule, strict links", rules)
    _print_rows("Label", scores["rel_per_type"])
    _print_rows("Distance", scores["link_per_distance"])
    print(f"Gold links out of the model's reach: {scores['out_of_reach']:.2%}")
    if scores["link_ece"] is not None:
        print(f"Expected calibration error of the links' scores: {scores['link_ece']:.3f}")


def _print_rows(title: str, rows: dict[str, dict[str, Any]]) -> None:
    keys = [key for key in _COLUMNS if any(row.get(key) is not None for row in rows.values())]
    print_table(
        [title, *(_COLUMNS[key] for key in keys)],
        ([name, *(_cell(row.get(key)) for key in keys)] for name, row in rows.items()),
    )


def _cell(value: dict[str, float] | float | None) -> str:
    if isinstance(value, dict):
        return f"[{_cell(value['low'])}, {_cell(value['high'])}]"
    return "" if value is None else f"{100 * value:.2f}" if isinstance(value, float) else str(value)
