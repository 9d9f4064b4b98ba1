"""The command line: its start-up, and how its time and memory grow with the input."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from spacy.util import minibatch

from spacy_discourse.dialogue import Message

from .files import irc
from .inputs import SHORT_WORDS, Inputs
from .measure import Run, run_python
from .report import Report, Table, Target

_PARSE = ("-m", "spacy_discourse", "parse", "--device", "cpu")
_SMALL_FILE = "examples/chat.txt"
_DIALOGUE_MESSAGES = 100


def cold_start(inputs: Inputs) -> Report:
    commands = {
        '`import spacy; spacy.blank("en")`': ("-c", "import spacy; spacy.blank('en')"),
        f"`spacy-discourse parse {_SMALL_FILE}`": (*_PARSE, _SMALL_FILE),
    }
    n = inputs.sized(5)
    rounds = [[run_python(*command) for command in commands.values()] for _ in range(n)]
    blank, parse = runs = [median_low(some) for some in zip(*rounds, strict=True)]
    method = f"A new process each time, with its files in the disk cache; the median of {n} runs."
    rows = [(title, *run) for title, run in zip(commands, runs, strict=True)]
    title = '`parse` on a small file, cold, against `spacy.blank("en")`'
    table = Table("Cold start", method, ("Command", "Seconds", "Peak MiB"), rows)
    return Report(table, [Target(title, parse.seconds / blank.seconds, 2, 1.3)])


class _Job(NamedTuple):
    title: str
    messages: int
    units: int
    run: Run
    start_up: float

    @property
    def cost(self) -> float:
        """Microseconds a unit. Start-up would make the larger input look cheaper."""
        return 1e6 * (self.run.seconds - self.start_up) / self.units


def scale(inputs: Inputs) -> Report:
    messages = inputs.short_messages(100_000)
    sizes = (len(messages) // 10, len(messages))
    start_up = min(run_python(*_PARSE, _SMALL_FILE).seconds for _ in range(inputs.sized(2)))

    def job(title: str, size: int, per_file: int, *options: str) -> _Job:
        folder = inputs.scratch / f"{size}-{per_file}{''.join(options)}"
        units, run = _parse_logs(messages[:size], per_file, folder, options)
        return _Job(title, size, units, run, start_up)

    many = [job("Many dialogues", size, _DIALOGUE_MESSAGES) for size in sizes]
    log = [job("One log", size, len(messages) + 1) for size in sizes]
    workers = job(
        "Many dialogues, `--workers 2`", 3 * sizes[0], _DIALOGUE_MESSAGES, "--workers", "2"
    )
    rows = [
        (j.title, j.messages, j.units, j.run.seconds, j.units / j.run.seconds, j.cost, j.run.peak)
        for j in (*many, workers, *log)
    ]
    method = (
        f"`spacy-discourse parse FOLDER -o FILE.jsonl`, with the segmenter, run once on IRC logs "
        f"made of the messages of at most {SHORT_WORDS} words in `corpus/irc`, repeated as needed. "
        f"Many dialogues are files of {_DIALOGUE_MESSAGES} messages. The cost a unit leaves out "
        f"{start_up:.1f} s of start-up. Memory is resident, summed over the workers."
    )
    header = ("Input", "Messages", "Units", "Seconds", "Units a second", "µs a unit", "Peak MiB")
    growth = {
        "Cost a unit in many dialogues": many[1].cost / many[0].cost,
        "Peak memory in many dialogues": many[1].run.peak / many[0].run.peak,
        "Cost a unit in one log": log[1].cost / log[0].cost,
    }
    span = f"from {sizes[0]:,} to {sizes[1]:,} messages"
    targets = [Target(f"{title}, {span}", ratio, 1.3, 1) for title, ratio in growth.items()]
    return Report(Table("Scale", method, header, rows), targets)


def _parse_logs(
    messages: Sequence[Message], per_file: int, folder: Path, options: Sequence[str]
) -> tuple[int, Run]:
    folder.mkdir()
    for i, some in enumerate(minibatch(messages, per_file)):
        (folder / f"{i:05}.log").write_text(irc(some), "utf-8")
    output = folder.with_suffix(".jsonl")
    run = run_python(*_PARSE, folder, "-o", output, *options)
    with output.open("rb") as lines:
        return sum(len(json.loads(line)["edus"]) for line in lines), run
