"""Scores as a Markdown table."""

from collections.abc import Iterable, Sequence


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]], names: int = 1) -> str:
    """The first `names` columns are set to the left, and the figures after them to the right."""
    rule = ["---"] * names + ["--:"] * (len(header) - names)
    lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in (header, rule, *rows))
    return "\n".join(f"| {line} |" for line in lines)
