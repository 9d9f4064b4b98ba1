"""Turning bad input into one line and an exit status."""

import sys

import typer

from ..errors import InputError


def run(app: typer.Typer) -> None:
    try:
        typer.main.get_command(app)()
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def error_line(message: str) -> str:
    return "error: " + "".join(c if c.isprintable() else repr(c)[1:-1] for c in message)


def _fail(message: str) -> None:
    sys.exit(error_line(message))
