"""Training `accurate.cfg` on STAC, against BERTLine's three stages."""

import srsly

from . import steps
from .arithmetic import has_bfloat16
from .inputs import TRAINED, Inputs
from .measure import isolated
from .report import Cell, Report, Table, Target

_RECIPES = {"paper": "the paper's recipe", "shipped": "shortened recipe"}
_BERTLINE_FOLDERS = ("bertline-encoder", "bertline-linker", "bertline")
_HEADER = ("Training", "Steps", "Minutes, extrapolated", "In all", "Peak MiB", "Real core-minutes")
_METHOD = (
    "**Extrapolated**: a few real steps of typical sizes, times the true number of steps, without "
    "loading or evaluation. BERTLine's stages are encoder + linker + labeller, and the linker's "
    "time includes the frozen encoder's one pass over all pairs. The paper's recipe has the "
    "released code's number of pairs, but keeps our batches of similar length and frozen word "
    "embeddings, which favours BERTLine. The last column is not from this run: it is the "
    "processor time in `timing.json` of the whole trainings, with their evaluations."
)


def run(inputs: Inputs) -> Report:
    (n_steps, ours), memory = isolated(steps.accurate, inputs)
    precisions = {"float32": "float32"} | ({"auto": "bfloat16"} if has_bfloat16() else {})
    best = list(precisions)[-1]
    title = f"`accurate.cfg`, {precisions[best]}"
    rows: list[tuple[Cell, ...]] = [
        (title, n_steps, f"{ours / 60:.1f}", ours / 60, memory, _core_minutes("accurate"))
    ]
    targets = []
    for precision, numbers in precisions.items():
        recipes, memory = isolated(steps.bertline, inputs, precision)
        for recipe, name in _RECIPES.items():
            counts, times = zip(*recipes[recipe].values(), strict=True)
            title = f"BERTLine, {name}, {numbers}"
            was_run = (recipe, precision) == ("shipped", best)
            real = _core_minutes(*_BERTLINE_FOLDERS) if was_run else None
            stages = " + ".join(f"{n:,}" for n in counts)
            minutes = " + ".join(f"{time / 60:.1f}" for time in times)
            rows.append((title, stages, minutes, sum(times) / 60, memory, real))
            title = f"Training `accurate.cfg`, against {title} (extrapolated)"
            targets.append(Target(title, sum(times) / ours, 8, 15))
    return Report(Table("Training", _METHOD, _HEADER, rows), targets)


def _core_minutes(*folders: str) -> float | None:
    files = [TRAINED / folder / "timing.json" for folder in folders]
    if not all(file.exists() for file in files):
        return None
    return sum(srsly.read_json(file)["core_minutes"] for file in files)
