"""The segmenter, with the shipped weights and trained afresh."""

from itertools import groupby

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.cli.train import train
from spacy.tokens import Span

from spacy_discourse import LiveDialogue, doc_from_edus, doc_from_messages
from spacy_discourse.training.reader import make_corpus_v1

LATE = "I'll be late because the bus broke down"


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_segmenter")
    nlp.add_pipe("discourse_parser")
    return nlp


def texts(doc):
    return [edu.text for edu in doc._.discourse.edus]


def test_clauses_become_units_of_their_message(nlp):
    messages = [
        {"speaker": "bob", "text": "where are you?", "id": "a"},
        {"speaker": "ann", "text": LATE, "id": "b", "reply_to": "a"},
    ]
    doc = nlp(doc_from_messages(nlp, messages))
    assert texts(doc) == ["where are you?", "I'll be late", "because the bus broke down"]
    graph = doc._.discourse
    assert [(e.message, e.id) for e in graph.edus] == [(0, "a"), (1, "b"), (1, "b")]
    assert [(r.head.i, r.child.i) for r in graph.relations] == [(0, 1), (1, 2)]
    assert graph.relations[1].label == "Explanation"
    assert texts(nlp(doc)) == texts(nlp(doc.text))


def test_given_units_and_events_stay_whole(nlp):
    assert texts(nlp(doc_from_edus(nlp, [{"text": LATE}]))) == [LATE]
    assert texts(nlp(doc_from_messages(nlp, [{"text": LATE, "is_event": True}]))) == [LATE]
    doc = nlp.make_doc(LATE)
    doc.spans["edus"] = [Span(doc, 0, len(doc), "ann")]
    assert texts(nlp(doc)) == [LATE]


def test_a_very_long_message_is_split_throughout(nlp):
    units = texts(nlp("ann: " + f"{LATE}. " * 100))
    assert units == ["I'll be late", "because the bus broke down."] * 100


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.text(max_size=6) | st.just(LATE), max_size=4).map(" ".join), max_size=4)
)
def test_no_word_is_lost_or_moved(nlp, messages):
    edus = nlp(doc_from_messages(nlp, [{"text": text} for text in messages]))._.discourse.edus
    joined = [" ".join(e.text for e in some) for _, some in groupby(edus, lambda e: e.message)]
    assert [text.split() for text in joined] == [text.split() for text in messages]


def test_live_messages_are_split_too(nlp):
    live = LiveDialogue(nlp)
    live.add("bob", "where are you?")
    assert [link.child.i for link in live.add("ann", LATE)] == [1, 2]
    assert [edu.message for edu in live.edus] == [0, 1, 1]


def test_training(root, small_corpus, small_encoder, tmp_path):
    overrides = {
        "paths.train": str(small_corpus),
        "paths.dev": str(small_corpus),
        "components.discourse_segmenter.model.name": small_encoder,
        "training.max_epochs": 40,
    }
    train(root / "configs/segmenter.cfg", tmp_path, overrides=overrides)
    trained = spacy.load(tmp_path / "model-best")
    scores = trained.evaluate(make_corpus_v1(small_corpus, messages=True)(trained))
    assert scores["discourse_split_f"] > 0.9
