import copy
import json
import pickle
from datetime import datetime

import networkx
import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from spacy_discourse import Dialogue, InputError, doc_from_edus, doc_from_messages
from spacy_discourse.docs import gold_doc
from spacy_discourse.labels import ANSWER, DESCRIPTIONS, normalize_label

nlp = spacy.blank("en")


@pytest.fixture
def doc():
    lines = [
        ("ann", "anyone have wheat"),
        ("dee", "is New York far?"),
        ("bob", "no"),
        ("cal", "nope"),
        ("ann", "kk"),
        ("bob", "see http://example.org/?q=1"),
    ]
    links = [(0, 2, ANSWER), (0, 3, ANSWER), (2, 4, "Acknowledgement"), (3, 4, "Acknowledgement")]
    edus = [{"speaker": s, "text": t, "id": f"m{i}"} for i, (s, t) in enumerate(lines)]
    relations = [{"x": x, "y": y, "type": label, "score": 0.5} for x, y, label in links]
    return gold_doc(nlp, Dialogue(0, edus, relations))


def numbers(edus):
    return [edu.i for edu in edus]


def test_a_bare_doc_has_no_graph():
    assert nlp("ann: hi")._.discourse is None


def test_structure(doc):
    graph = doc._.discourse
    assert numbers(graph.roots) == [0, 1, 5]
    assert numbers(graph.parents(graph.edus[4])) == [2, 3]
    assert numbers(graph.children(graph.edus[0])) == [2, 3]
    assert [numbers(thread) for thread in graph.threads()] == [[0, 2, 3, 4], [1], [5]]
    assert graph.to_networkx().edges[0, 2] == {"label": ANSWER, "score": 0.5}
    assert graph.edus[1].span.text == "is New York far?"


def test_questions(doc):
    graph = doc._.discourse
    assert [(r.head.i, r.child.i) for r in graph.answers()] == [(0, 2), (0, 3)]
    assert numbers(graph.unanswered()) == [1]
    assert numbers(graph.context(graph.edus[4])) == [0, 2, 3]
    assert graph.context(graph.edus[0]) == []


@pytest.mark.parametrize(
    "text, asks",
    [
        ("lunch?", True),
        ("好吗？", True),
        ("bob: how do i reset it", True),
        ("can anyone help", True),
        ("anyone got a charger", True),
        ("what a day", False),
        ("will do", False),
        ("do it now", False),
        ("when I get home", False),
        ("Can you believe it!", False),
    ],
)
def test_what_counts_as_a_question(text, asks):
    assert bool(doc_from_edus(nlp, [{"text": text}])._.discourse.unanswered()) == asks


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(nlp.vocab))


def through_json(doc):
    return Doc(nlp.vocab).from_json(json.loads(json.dumps(doc.to_json(underscore=["discourse"]))))


@pytest.mark.parametrize(
    "clone",
    [
        lambda doc: Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        Doc.copy,
        copy.copy,
        copy.deepcopy,
        through_docbin,
        through_json,
    ],
)
def test_the_graph_survives(doc, clone):
    before = doc._.discourse.to_dict()
    after = clone(doc)
    assert after._.discourse.to_dict() == before
    assert after._.discourse.edus[0].span.doc is after


def test_merging_entities_keeps_the_spans(doc):
    before = [edu.span.text for edu in doc._.discourse.edus]
    york = next(token.i for token in doc if token.text == "York")
    doc.ents = [Span(doc, york - 1, york + 1, "GPE")]
    merged = through_docbin(nlp.create_pipe("merge_entities")(doc))
    assert [edu.span.text for edu in merged._.discourse.edus] == before


def test_a_slice_does_not_inherit_the_graph(doc):
    assert doc[5:].as_doc(copy_user_data=True)._.discourse is None


def test_a_newer_format_is_refused(doc):
    doc._.discourse = {**doc._.discourse, "version": 99}
    with pytest.raises(ValueError, match="Upgrade"):
        _ = doc._.discourse


@given(st.lists(st.tuples(st.text(min_size=1, max_size=8), st.text(max_size=20)), max_size=5))
def test_any_characters_come_back(lines):
    doc = doc_from_messages(nlp, [{"speaker": speaker, "text": text} for speaker, text in lines])
    edus = through_docbin(doc)._.discourse.edus
    assert [(edu.speaker, edu.text) for edu in edus] == lines
    assert all(edu.span.text.strip() == edu.text.strip() for edu in edus)


def test_values_from_tables_become_plain_data():
    item = {
        "speaker": (gap := float("nan")),
        "is_event": gap,
        "text": "cut \ud83d",
        "id": np.int64(7),
        "reply_to": 3.0,
    }
    graph = doc_from_messages(nlp, [{**item, "time": datetime(2026, 1, 2)}])._.discourse
    (unit,) = json.loads(json.dumps(graph.to_dict(), allow_nan=False))["edus"]
    assert (unit["speaker"], unit["is_event"], unit["text"]) == (None, False, "cut \ufffd")
    assert (unit["id"], unit["reply_to"], unit["time"]) == (7, 3, "2026-01-02T00:00:00")


def test_an_item_without_text_is_named():
    with pytest.raises(InputError, match="Item 1"):
        doc_from_messages(nlp, [{"text": "hi"}, {"speaker": "ann"}])


def test_labels():
    spellings = ["QAP", "question_answer_pair", "Q_Elab", "Acknowledgment", "my label"]
    expected = [ANSWER, ANSWER, "Q-Elab", "Acknowledgement", "my label"]
    assert list(map(normalize_label, spellings)) == expected
    assert spacy.explain("Q-Elab") == DESCRIPTIONS["Q-Elab"]


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=12))
def test_queries_agree_with_networkx(pairs):
    """Gold graphs may hold cycles, loops and a pair with several labels."""
    links = [{"x": x, "y": y, "type": None} for x, y in pairs]
    graph = gold_doc(nlp, Dialogue(0, [{"text": "hi"}] * 8, links))._.discourse
    other = graph.to_networkx()
    groups = sorted(map(sorted, networkx.weakly_connected_components(other)))
    assert list(map(numbers, graph.threads())) == groups
    assert numbers(graph.roots) == [i for i in other if not other.pred[i]]
    for edu in graph.edus:
        assert numbers(graph.parents(edu)) == sorted(other.pred[edu.i])
        assert numbers(graph.children(edu)) == sorted(other.succ[edu.i])
        assert numbers(graph.context(edu)) == sorted(networkx.ancestors(other, edu.i))


def test_frequent_words_get_the_tokens_that_spacy_gives_them():
    line = {"speaker": "ann", "text": "don't, (e.g. U.K.) :) can't! a-b 5km... http://a.b/c?d :-))"}
    doc = doc_from_messages(spacy.blank("en"), [line] * 5)
    plain = spacy.blank("en")(doc.text)
    assert [(t.text, t.norm_) for t in doc] == [(t.text, t.norm_) for t in plain]
