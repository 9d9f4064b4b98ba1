"""Writing parsed dialogues, one module a format."""

from ..rendering.strings import harmless
from . import csv_links, docbin, dot, graphml, json_objects, pictures, terminal
from .result import Result
from .writer import Writer

__all__ = ["FORMAT_OF_SUFFIX", "WRITERS", "Result", "Writer", "harmless"]

WRITERS: dict[str, Writer] = {
    "text": Writer(Result.scene, terminal.join),
    "json": Writer(json_objects.pack, json_objects.join_list),
    "jsonl": Writer(json_objects.pack, json_objects.join_lines),
    "csv": Writer(csv_links.pack, csv_links.join),
    "graphml": Writer(graphml.pack, graphml.join),
    "dot": Writer(dot.pack, dot.join),
    "html": Writer(Result.scene, pictures.join_html),
    "svg": Writer(Result.scene, pictures.join_svg),
    "spacy": Writer(docbin.pack, docbin.join),
}

# Keys are as in `Path.suffix.lower()`.
FORMAT_OF_SUFFIX = {f".{name}": name for name in WRITERS} | {
    ".txt": "text",
    ".ndjson": "jsonl",
    ".gv": "dot",
    ".htm": "html",
}
