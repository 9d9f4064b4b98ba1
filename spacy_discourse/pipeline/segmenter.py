"""The `discourse_segmenter` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..graph import annotate, get_record
from ..models.conversation import MessageText
from ..record import Unit
from ..units import find_units, trim
from .base import Device, Precision, ReadyPipe, is_placeholder, read_examples

_LONG_MESSAGE = 100  # characters


@Language.factory(
    "discourse_segmenter",
    assigns=["doc._.discourse"],
    default_config={
        "model": {"@architectures": "spacy_discourse.Boundaries.v1"},
        "threshold": 0.7,
        "scorer": {"@scorers": "spacy_discourse.SegmentScorer.v1"},
        "device": "auto",
        "precision": "auto",
    },
    default_score_weights={
        "discourse_split_f": 1.0,
        "discourse_split_p": None,
        "discourse_split_r": None,
        "discourse_edu_f": None,
    },
)
def make_discourse_segmenter(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    scorer: Callable | None,
    device: Device,
    precision: Precision,
) -> "DiscourseSegmenter":  # noqa: UP037 (spaCy reads it before the class exists)
    return DiscourseSegmenter(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        scorer=scorer,
        device=device,
        precision=precision,
    )


class DiscourseSegmenter(ReadyPipe):
    """Splits messages into clause-level units. Given units and events stay as they are."""

    ready_name = "segmenter"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "discourse_segmenter",
        *,
        threshold: float = 0.7,
        scorer: Callable | None = None,
        device: Device = "auto",
        precision: Precision = "auto",
    ) -> None:
        super().__init__(vocab, model, name, device=device, precision=precision)
        self.threshold = threshold
        self.scorer = scorer

    def predict(self, docs: Iterable[Doc]) -> list[Sequence[Unit] | None]:
        """Each Doc's units, or None where it has final ones already."""
        found = []
        for doc in docs:
            units, is_final = find_units(doc)
            found.append(("" if is_final else doc.text, units, is_final))  # `text` is slow
        messages = [
            "" if unit["is_event"] else text[unit["start"] : unit["end"]]
            for text, units, is_final in found
            if not is_final
            for unit in units
        ]
        cuts = iter(self._find_cuts(messages))
        return [
            None if is_final else [part for m in units for part in _split(text, m, next(cuts))]
            for text, units, is_final in found
        ]

    def _find_cuts(self, messages: Sequence[str]) -> list[list[int]]:
        """In a long message the model finds the sentences and misses most of their clauses, so
        its parts are read again, each on its own.
        """
        cuts = self._read(messages)
        parts = [
            (i, start, end)
            for i, message in enumerate(messages)
            if cuts[i] and len(message) > _LONG_MESSAGE
            for start, end in pairwise([0, *cuts[i], len(message)])
        ]
        inner_cuts = self._read([messages[i][start:end] for i, start, end in parts])
        for (i, start, _), inner in zip(parts, inner_cuts, strict=True):
            cuts[i] += [start + at for at in inner]
        return [sorted(some) for some in cuts]

    def _read(self, texts: Sequence[str]) -> list[list[int]]:
        if not texts:
            return []
        self.ensure_weights()
        return [
            sorted(at for at, probability in boundaries.items() if probability > self.threshold)
            for boundaries in self.model.predict([MessageText(text) for text in texts])
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Sequence[Unit] | None]) -> None:
        for doc, units in zip(docs, scores, strict=True):
            if units is not None or get_record(doc) is None:
                annotate(doc, units or find_units(doc)[0], [], segmented=True)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        from_ready: bool = False,
    ) -> None:
        """Prepare to train: afresh or, with `from_ready`, from the ready weights."""
        examples = read_examples(get_examples, "DiscourseSegmenter.initialize")
        messages = self._training_inputs(examples)
        if not is_placeholder(examples) and not any(message.gold for message in messages):
            raise ValueError(
                "No message of the training data has several units. Give each unit the index of "
                'its "message", and set `messages = true` on the corpus reader.'
            )
        if is_placeholder(examples):
            self.ensure_weights()
        elif from_ready:
            self._load_ready_weights()
        else:
            self.model.set_dim("nO", 1, force=True)
            self.model.initialize(X=messages)

    def _training_inputs(self, examples: Iterable[Example]) -> list[MessageText]:
        messages = []
        for example in examples:
            record, text = get_record(example.reference), example.reference.text
            # Units of one message stand on one line only if the reader has joined them.
            if not record or (get_record(example.predicted) or {}).get("segmented"):
                continue
            for _, group in groupby(record["edus"], key=lambda unit: unit["message"]):
                first, *rest = units = list(group)
                cuts = frozenset(unit["start"] - first["start"] for unit in rest)
                messages.append(MessageText(text[first["start"] : units[-1]["end"]], cuts))
        return messages


def _split(text: str, message: Unit, cuts: Sequence[int]) -> Iterator[Unit]:
    first = message["start"]
    for extent in pairwise([first, *(first + at for at in cuts), message["end"]]):
        start, end = trim(text, *extent) if cuts else extent
        yield {**message, "start": start, "end": end}
