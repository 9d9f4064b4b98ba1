"""The templates, in which every value is escaped unless a template says otherwise."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from ..labels import DESCRIPTIONS
from .colours import GREY, PALETTE
from .strings import counted, printable, shorten

if TYPE_CHECKING:
    import jinja2


def fill(template: str, **values: Any) -> Iterator[str]:
    return _environment().get_template(template).generate(**values)


def asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text("utf-8")


def label_name(label: str | None) -> str:
    if label in DESCRIPTIONS:
        return label.replace("_", " ")
    return label or "unlabelled"


@cache
def _environment() -> jinja2.Environment:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(asset),
        autoescape=True,
        # Markup, a subclass of str, comes from the templates themselves and has been through here.
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(counted=counted, label_name=label_name, shorten=shorten)
    environment.globals.update(descriptions=DESCRIPTIONS, palette=[*PALETTE, GREY])
    return environment
