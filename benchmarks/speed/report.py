"""What a section finds, and its Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import NamedTuple

Cell = str | float | None


@dataclass
class Table:
    title: str
    method: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def __str__(self) -> str:
        rule = ["---", *["--:"] * (len(self.header) - 1)]
        lines = (f"| {' | '.join(map(show, row))} |" for row in (self.header, rule, *self.rows))
        method = fill(self.method, 100, break_on_hyphens=False)
        return "\n".join([f"## {self.title}", "", method, "", *lines])


class Target(NamedTuple):
    title: str
    measured: float
    must: float
    goal: float
    unit: str = "x"

    @property
    def verdict(self) -> str:
        sign = 1 if self.goal > self.must else -1  # whether more is better
        if sign * self.measured >= sign * self.goal:
            return "goal met"
        return "met" if sign * self.measured >= sign * self.must else "**missed**"


class Report(NamedTuple):
    table: Table
    targets: Sequence[Target] = ()


def targets_table(targets: Sequence[Target]) -> Table:
    rows = [
        (
            t.title,
            show(t.measured) + t.unit,
            f"{t.must:g}{t.unit}",
            f"{t.goal:g}{t.unit}",
            t.verdict,
        )
        for t in targets
    ]
    method = (
        "Both sides of each ratio come from this run. The targets are for two cores. Those against "
        "BERTLine's prediction are halved in float32, and on a processor without int8 instructions."
    )
    return Table("Targets", method, ("", "Measured", "Must show", "Goal", "Result"), rows)


def show(cell: Cell) -> str:
    if cell is None:
        return "–"
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:.3g}"
