"""The `discourse_parser` component."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, Optional

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_model
from spacy.vocab import Vocab
from thinc.api import Model

from ..errors import InputError
from ..graph import annotate, get_record
from ..labels import normalize_label
from ..models.conversation import NO_LABEL, Conversation
from ..pairs import Decoder, PairScores
from ..record import Link
from ..training.excerpts import CONTEXT_KEY
from ..units import find_units
from .base import Device, Precision, ReadyPipe, is_placeholder, read_examples
from .replies import Replies

UNLABELLED = "Link"  # the only label of a parser whose training data has none


@Language.factory(
    "discourse_parser",
    assigns=["doc._.discourse"],
    default_config={
        "model": {
            "@architectures": "spacy_discourse.PairGrid.v1",
            "encoder": {"@architectures": "spacy_discourse.WindowedEncoder.v1"},
        },
        "decoder": {"@misc": "spacy_discourse.LabelAwareDecoder.v1"},
        "scorer": {"@scorers": "spacy_discourse.GraphScorer.v1"},
        "device": "auto",
        "precision": "auto",
    },
    default_score_weights={
        "discourse_link_f": 0.5,
        "discourse_link_p": None,
        "discourse_link_r": None,
        "discourse_rel_f": 0.5,
        "discourse_rel_p": None,
        "discourse_rel_r": None,
        "discourse_link_rooted_f": None,
        "discourse_rel_rooted_f": None,
        "discourse_rel_per_type": None,
    },
)
def make_discourse_parser(
    nlp: Language,
    name: str,
    model: Model,
    decoder: Callable,
    scorer: Callable | None,
    device: Device,
    precision: Precision,
) -> "DiscourseParser":  # noqa: UP037 (spaCy reads it before the class exists)
    return DiscourseParser(
        nlp.vocab, model, name, decoder=decoder, scorer=scorer, device=device, precision=precision
    )


class DiscourseParser(ReadyPipe):
    """Links the units of a conversation, and stores the graph on `Doc._.discourse`."""

    ready_name = "parser"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "discourse_parser",
        *,
        decoder: Decoder,
        scorer: Callable | None = None,
        device: Device = "auto",
        precision: Precision = "auto",
    ) -> None:
        super().__init__(vocab, model, name, device=device, precision=precision)
        self.decoder = decoder
        self.scorer = scorer
        # These outlast both `initialize` and loading the ready weights.
        self._added_labels: list[str] = []

    @property
    def labels(self) -> tuple[str, ...]:
        from ..models.torch import ready

        known = ready.labels(self.ready_name) if self._awaits_ready_weights else self.cfg["labels"]
        return tuple(dict.fromkeys([*known, *self._added_labels]))

    @property
    def label_data(self) -> tuple[str, ...]:
        return self.labels

    def add_label(self, label: str) -> int:
        if not isinstance(label, str):
            raise ValueError(f"A label must be a string, not {label!r}.")
        label = normalize_label(label)
        is_new = label not in self.labels
        self._added_labels.append(label)
        if self._shim.is_built:
            self._extend_labels([label])
        return int(is_new)

    def _extend_labels(self, labels: Iterable[str]) -> None:
        extended = list(dict.fromkeys([*self.cfg["labels"], *labels]))
        if extended != self.cfg["labels"]:
            self.set_output(len(extended))
            self.cfg["labels"] = extended

    def _load_ready_weights(self) -> None:
        super()._load_ready_weights()
        self._extend_labels(self._added_labels)

    def predict(self, docs: Iterable[Doc]) -> list[PairScores]:
        plans = [Replies(Conversation.of(doc, find_units(doc)[0])) for doc in docs]
        strands = [plan.strands() for plan in plans]
        scores = iter(self.score_pairs([strand for some in strands for strand in some]))
        return [
            plan.join(list(islice(scores, len(some))))
            for plan, some in zip(plans, strands, strict=True)
        ]

    def score_pairs(self, conversations: Sequence[Conversation]) -> list[PairScores]:
        self.ensure_weights()
        filled = [conversation for conversation in conversations if len(conversation)]
        scores = iter(self.model.predict(filled) if filled else [])
        nothing = PairScores.join([], root=np.empty(0, np.float32), turn=np.empty(0, np.int64))
        return [next(scores) if len(conversation) else nothing for conversation in conversations]

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[PairScores]) -> None:
        for doc, pairs in zip(docs, scores, strict=True):
            units, segmented = find_units(doc)
            annotate(doc, units, self.decode(pairs), segmented=segmented)

    def decode(self, scores: PairScores) -> list[Link]:
        """The chosen links, ordered by child and then by head."""
        if not len(scores):
            return []
        chosen, labels = scores.select(self.decoder(scores)), self.cfg["labels"]
        columns = (chosen.child, chosen.head, chosen.label, chosen.link)
        return [
            Link(x=head, y=child, type=labels[label], score=round(link, 4))
            for child, head, label, link in sorted(zip(*(c.tolist() for c in columns), strict=True))
        ]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Optional[list[str]] = None,  # noqa: UP045
        from_ready: bool = False,
        from_pipeline: Optional[str] = None,  # noqa: UP045
    ) -> None:
        """Prepare to train: afresh, from the ready weights, or from a trained pipeline's parser."""
        examples = read_examples(get_examples, "DiscourseParser.initialize")
        given = [*self._added_labels, *map(normalize_label, labels or [])]
        links = [link for example in examples for link in _gold_links(example)]
        if is_placeholder(examples) and not given:
            self.ensure_weights()
            return
        if not links and not is_placeholder(examples):
            raise ValueError(
                "The training data has no discourse links. Make it with `spacy-discourse convert`; "
                "a DocBin keeps the links only with store_user_data=True."
            )
        wanted = [*given, *sorted({link["type"] for link in links if link["type"]})]
        if from_ready and from_pipeline:
            raise InputError("Set either from_ready or from_pipeline, not both.")
        if from_pipeline:
            self._copy_weights(from_pipeline)
        elif from_ready:
            self._load_ready_weights()
        if from_ready or from_pipeline:
            self._extend_labels(wanted)
            return
        self.cfg["labels"] = list(dict.fromkeys(wanted)) or [UNLABELLED]
        self.model.set_dim("nO", len(self.cfg["labels"]), force=True)
        self.model.initialize(X=self._training_inputs(examples))

    def _copy_weights(self, pipeline: str) -> None:
        other = find_parser(load_model(pipeline))
        ours, theirs = (parser.model.attrs.get("signature") for parser in (self, other))
        if ours != theirs or not ours:
            raise InputError(f"{pipeline}: its model, {theirs}, is not this config's, {ours}.")
        self._shim.from_bytes(other._shim.to_bytes())
        self.cfg["labels"] = list(other.labels)
        self.model.set_dim("nO", len(other.labels), force=True)

    def _training_inputs(self, examples: Iterable[Example]) -> list[Conversation]:
        index: dict[Any, int] = {label: i for i, label in enumerate(self.cfg["labels"])}
        index[None] = NO_LABEL
        conversations = []
        for example in examples:
            record, links = get_record(example.reference), _gold_links(example)
            if unknown := {link["type"] for link in links} - index.keys():
                raise ValueError(
                    f"The parser has no label {unknown.pop()!r}. Call `add_label` first, or train "
                    "with `from_ready = true`, which adds the labels of the data."
                )
            units = record["edus"] if record else []
            gold = np.array([(r["x"], r["y"], index[r["type"]]) for r in links], np.int64)
            weight = np.array([link.get("weight", 1) for link in links], np.float32)
            # A dialogue with no links at all is unlabelled, and must not teach "no parent".
            context = example.reference.user_data.get(CONTEXT_KEY, 0) if links else len(units)
            conversations.append(
                Conversation.of(
                    example.predicted,
                    units,
                    context=context,
                    gold=gold.reshape(-1, 3),
                    gold_weight=weight,
                )
            )
        return conversations


def find_parser(nlp: Language) -> DiscourseParser:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, DiscourseParser):
            return pipe
    raise InputError('This pipeline has no discourse parser: call nlp.add_pipe("discourse_parser")')


def from_parser_on(nlp: Language) -> list[str]:
    """What to disable to get Docs as the parser receives them."""
    return nlp.pipe_names[nlp.pipe_names.index(find_parser(nlp).name) :]


def _gold_links(example: Example) -> Sequence[Link]:
    record = get_record(example.reference)
    return record["relations"] if record else []
