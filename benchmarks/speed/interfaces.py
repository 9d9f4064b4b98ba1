"""The ready model through each Python interface, on each kind of conversation."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import median, quantiles

from spacy.language import Language
from spacy.tokens import Doc

from spacy_discourse import Dialogue, LiveDialogue, doc_from_edus

from .inputs import CHAT, Inputs, count, load, parse
from .measure import isolated, seconds
from .report import Report, Table, Target

Figures = Iterator[tuple[str, float]]

_WARM_CHAT = "Four lines, `nlp(text)`: median ms"
_METHOD = (
    "The ready model after loading, in one process for each precision. Rates are from one pass. "
    "A spoken turn joins 15 units of the meetings in `assets/everyday`. A live message goes "
    "through the segmenter and the parser; the same IRC messages are added four times over."
)


def run(inputs: Inputs) -> Report:
    fast, fast_memory = isolated(_measure, inputs, "auto")
    full, full_memory = isolated(_measure, inputs, "float32")
    rows = [(title, fast[title], full[title]) for title in fast]
    rows.append(("Peak MiB", fast_memory, full_memory))
    table = Table("Interfaces", _METHOD, ("Work", "Default precision", "float32"), rows)
    return Report(table, [Target("A four-line chat, warm", fast[_WARM_CHAT], 15, 5, " ms")])


def _measure(inputs: Inputs, precision: str) -> dict[str, float]:
    nlp = load(precision=precision, segment=True, device=inputs.device)
    nlp(CHAT)
    irc = "Raw IRC log" if inputs.irc_folder else "IRC log"
    return dict(
        [
            *_latency(nlp, inputs.sized(100, 3)),
            *_stac(nlp, inputs.stac()),
            *_chats(nlp, irc, [inputs.irc_log(1000)]),
            *_chats(nlp, "Long spoken turns", inputs.spoken_turns()),
            *_live(nlp, inputs.irc_log(40)),
        ]
    )


def _latency(nlp: Language, passes: int) -> Figures:
    with nlp.select_pipes(disable="discourse_segmenter"):
        times = [1000 * seconds(lambda: nlp(CHAT)) for _ in range(passes)]
    yield _WARM_CHAT, median(times)
    yield "– 95th percentile", quantiles(times, n=20, method="inclusive")[-1]
    yield "– with the segmenter", 1000 * median(seconds(lambda: nlp(CHAT)) for _ in range(passes))


def _stac(nlp: Language, dialogues: Sequence[Dialogue]) -> Figures:
    texts = [doc_from_edus(nlp, dialogue).text for dialogue in dialogues]
    ways: dict[str, Callable[[], object]] = {
        "`nlp(text)` in a loop": lambda: list(map(nlp, texts)),
        "`nlp.pipe(texts)`": lambda: list(nlp.pipe(texts)),
        "`nlp.pipe(docs)`": lambda: parse(nlp, dialogues),
    }
    with nlp.select_pipes(disable="discourse_segmenter"):
        for title, work in ways.items():
            yield f"STAC dev, {title}: units a second", count(dialogues) / seconds(work)


def _chats(nlp: Language, title: str, dialogues: Sequence[Dialogue]) -> Figures:
    docs: list[Doc] = []
    with nlp.select_pipes(disable="discourse_segmenter"):
        parser = seconds(lambda: parse(nlp, dialogues))
    with nlp.select_pipes(enable="discourse_segmenter"):
        segmenter = seconds(lambda: docs.extend(parse(nlp, dialogues)))
    both = segmenter + seconds(lambda: list(nlp.pipe(docs, disable=["discourse_segmenter"])))
    yield f"{title}, parser: messages a second", count(dialogues) / parser
    yield f"{title}, segmenter: messages a second", count(dialogues) / segmenter
    yield f"{title}, both: messages a second", count(dialogues) / both
    yield f"{title}, both: units a second", sum(len(doc._.discourse.edus) for doc in docs) / both


def _live(nlp: Language, log: Dialogue) -> Figures:
    live = LiveDialogue(nlp)
    for lap in range(4):
        times = [seconds(partial(live.add, message["speaker"], message["text"])) for message in log]
        if lap % 2:
            yield f"Live message after {lap * len(log)}: median ms", 1000 * median(times)
