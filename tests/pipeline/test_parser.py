"""The component, with the shipped weights."""

import pickle
import subprocess
import sys

import networkx
import numpy as np
import pytest
import spacy
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Span
from thinc.api import Adam

from spacy_discourse import InputError, doc_from_edus, doc_from_messages, read
from spacy_discourse.corpus.gold import read_gold
from spacy_discourse.evaluation.pipeline import evaluate_parser
from spacy_discourse.training.reader import make_corpus_v1, make_example

CHAT = "ann: anyone have wheat?\nbob: no, sorry\ncal: nope\nann: kk"


def links(doc):
    return [(r.head.i, r.child.i, r.label) for r in doc._.discourse.relations]


def units(doc):
    return [(edu.speaker, edu.text) for edu in doc._.discourse.edus]


def blank(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_parser", config=config)
    return nlp


def test_it_works_at_once(ready):
    assert {(0, 1, "Question-answer_pair"), (0, 2, "Question-answer_pair")} <= set(
        links(ready(CHAT))
    )
    assert len(blank().get_pipe("discourse_parser").labels) == 16


def test_the_weights_are_good_on_a_domain_they_never_saw(ready, root):
    gold = read_gold(ready, root / "assets/everyday/dev/neighbours.jsonl")
    scores = evaluate_parser(ready, [make_example(ready, doc) for doc in gold])
    assert scores["discourse_link_f"] > 0.63
    assert scores["discourse_rel_f"] > 0.43


@pytest.mark.parametrize(
    "text, expected",
    [
        ("", []),
        (" \n ", []),
        ("ann: hi", [("ann", "hi")]),
        ("ann: \nbob: 🎉\nann: [SEP] [CLS]", [("ann", ""), ("bob", "🎉"), ("ann", "[SEP] [CLS]")]),
        ("It rained. So we left.", [(None, "It rained."), (None, "So we left.")]),
    ],
)
def test_units_from_text(ready, text, expected):
    assert units(ready(text)) == expected


def test_the_users_spans_come_first(ready):
    doc = doc_from_messages(
        ready, [{"speaker": "ann", "text": "I left because it rained", "id": 5}]
    )
    doc.spans["edus"] = [Span(doc, 4, 7, "ann"), Span(doc, 2, 4, "eve")]
    doc = ready(doc)
    assert units(doc) == [("eve", "I left"), ("ann", "because it rained")]
    assert [(edu.message, edu.id) for edu in doc._.discourse.edus] == [(0, 5), (0, 5)]


def test_parsing_again_replaces_the_links(ready):
    doc = ready(CHAT)
    first = links(doc)
    assert links(ready(doc)) == first


@pytest.mark.parametrize("n_speakers", [1, 200])
def test_every_unit_keeps_its_reach_beside_very_long_ones(ready, n_speakers):
    texts = ["word " * 3000 if i % 3 == 0 else "ok then" for i in range(n_speakers + 40)]
    doc = doc_from_edus(
        ready, [{"speaker": i % n_speakers, "text": t} for i, t in enumerate(texts)]
    )
    (scores,) = ready.get_pipe("discourse_parser").predict([doc])
    pairs = set(zip(scores.head.tolist(), scores.child.tolist(), strict=True))
    assert len(pairs) == len(scores)
    assert all((h, c) in pairs for c in range(len(texts)) for h in range(max(c - 10, 0), c))


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.text(max_size=12)), max_size=40))
def test_graphs_are_legal_for_any_input(ready, lines):
    graph = ready(doc_from_edus(ready, [{"speaker": s, "text": t} for s, t in lines]))._.discourse
    assert networkx.is_directed_acyclic_graph(graph.to_networkx())
    for r in graph.relations:
        assert 0 <= r.score <= 1
        assert len({edu.speaker for edu in graph.edus[r.child.i : r.head.i + 1]}) <= 1


def test_batch_mates_do_not_matter(root):
    nlp = blank(precision="float32")
    docs = [doc_from_edus(nlp, d) for d in read(root / "assets/everyday/dev/neighbours.jsonl")[:8]]
    parser = nlp.get_pipe("discourse_parser")
    for doc, together in zip(docs, parser.predict(docs), strict=True):
        (alone,) = parser.predict([doc])
        by_pair = [s.link[np.lexsort((s.head, s.child))] for s in (alone, together)]
        np.testing.assert_allclose(*by_pair, atol=1e-4)


def test_names_and_letter_case_do_not_matter(ready):
    chat = "{0}: lunch?\n{1}: who has the key?\n{2}: {0}, sure\n{0}: @{1} I do"
    first = ready(chat.format("ann", "bob", "cal"))._.discourse
    second = ready(chat.format("Zoë", "x_99", "Kim").upper())._.discourse
    assert first["relations"] == second["relations"]


def test_a_stated_reply_is_linked_however_far_back(ready):
    messages = [{"speaker": "ann", "text": "when does the shop close?", "id": "q"}]
    messages += [{"speaker": f"p{i % 3}", "text": "lol", "id": i} for i in range(60)]
    messages += [{"speaker": "bob", "text": "at six", "id": "a", "reply_to": "q"}]
    messages += [{"speaker": "cal", "text": "thanks", "id": "b", "reply_to": "deleted"}]
    graph = ready(doc_from_messages(ready, messages))._.discourse
    (reply,) = [r for r in graph.relations if r.child.id == "a"]
    assert (reply.head.id, reply.label, reply.score) == ("q", "Question-answer_pair", 1.0)


def test_threads_narrow_the_candidates(ready):
    messages = [
        {"speaker": "ann", "text": "release notes are up", "id": 1},
        {"speaker": "bob", "text": "anyone for lunch?", "id": 2, "thread": 2},
        {"speaker": "cal", "text": "yes please", "id": 3, "thread": 1},
        {"speaker": "cal", "text": "is the date right?", "id": 4, "thread": 1},
        {"speaker": "dee", "text": "yes it is", "id": 5},
    ]
    graph = ready(doc_from_messages(ready, messages))._.discourse
    parents = {edu.id: {parent.id for parent in graph.parents(edu)} for edu in graph.edus}
    assert parents[3] == {1}
    assert parents[4] and parents[4] <= {1, 3}
    assert parents[5] <= {1, 2}


def test_notices_get_no_links_and_cost_no_reach(ready):
    joins = [{"text": f"guest{i} has joined", "is_event": True} for i in range(40)]
    messages = [
        {"speaker": "ann", "text": "anyone here?"},
        *joins,
        {"speaker": "bob", "text": "yes"},
    ]
    assert links(ready(doc_from_messages(ready, messages))) == [(0, 41, "Question-answer_pair")]
    assert links(ready(doc_from_messages(ready, joins))) == []
    # In a situated corpus, events are part of the discourse.
    assert len(links(ready(doc_from_edus(ready, messages)))) > 1


def test_it_runs_among_other_components():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "New York"}])
    nlp.add_pipe("discourse_parser")
    nlp.add_pipe("merge_entities")
    doc = nlp("ann: is New York far?\nbob: not very")
    assert [token.text for token in doc._.discourse.edus[0].span] == ["is", "New York", "far", "?"]
    assert links(doc) == [(0, 1, "Question-answer_pair")]


def test_an_unused_parser_saves_its_weights_and_loads_with_overrides(ready, tmp_path):
    blank().to_disk(tmp_path)
    assert (tmp_path / "discourse_parser/model").stat().st_size > 1e7
    assert links(spacy.load(tmp_path)(CHAT)) == links(ready(CHAT))
    overrides = {"components": {"discourse_parser": {"decoder": {"threshold": 0.0}}}}
    assert len(links(spacy.load(tmp_path, config=overrides)(CHAT))) == 6


def test_bytes_pickle_and_initialize_without_data(ready):
    expected = links(ready(CHAT))
    assert links(blank().from_bytes(ready.to_bytes())(CHAT)) == expected
    assert links(pickle.loads(pickle.dumps(ready))(CHAT)) == expected
    assembled = blank()
    assembled.initialize()
    assert links(assembled(CHAT)) == expected
    assembled.initialize()
    assert links(assembled(CHAT)) == expected


def test_a_label_added_before_the_first_use_joins_the_ready_ones():
    nlp = blank()
    parser = nlp.get_pipe("discourse_parser")
    assert (parser.add_label("Mine"), parser.add_label("QAP")) == (1, 0)
    before = parser.labels
    nlp(CHAT)
    assert parser.labels == before and before[16:] == ("Mine",)


def test_another_architecture_has_no_ready_weights():
    with pytest.raises(ValueError, match="spacy train"):
        blank(model={"depth": 3})(CHAT)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without CUDA")
def test_cuda_is_refused_where_there_is_none():
    with pytest.raises(ValueError, match="no CUDA device"):
        blank(device="cuda")(CHAT)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_cuda_agrees_with_the_cpu():
    assert links(blank(device="cuda")(CHAT)) == links(blank(device="cpu")(CHAT))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_a_model_trained_on_cuda_predicts_on_the_cpu(small_corpus):
    nlp = blank(device="cuda")
    examples, optimizer = list(make_corpus_v1(small_corpus)(nlp)), Adam(5e-5)
    losses = [nlp.update(examples, sgd=optimizer)["discourse_parser"] for _ in range(20)]
    assert losses[-1] < losses[0]
    assert links(blank(device="cpu").from_bytes(nlp.to_bytes())(CHAT)) == links(nlp(CHAT))


def test_a_message_number_must_be_a_number(ready):
    with pytest.raises(InputError, match="index of a message"):
        doc_from_edus(ready, [{"text": "hi", "message": "m1"}])


WORKERS = """
import multiprocessing, sys, spacy, torch

if __name__ == "__main__":
    torch.set_num_threads(2)
    nlp = spacy.blank("en")
    for name in ("discourse_segmenter", "discourse_parser"):
        nlp.add_pipe(name, config={"device": "cpu"})
    graphs = [nlp(sys.argv[1])._.discourse.to_dict()]
    for method in ("fork", "forkserver", "spawn"):
        multiprocessing.set_start_method(method, force=True)
        docs = nlp.pipe([sys.argv[1]] * 2, n_process=2, batch_size=1)
        graphs += [doc._.discourse.to_dict() for doc in docs]
    print(len(graphs), len({str([(r["x"], r["y"]) for r in g["relations"]]) for g in graphs}))
"""


def test_workers_after_torch_has_used_its_threads(tmp_path):
    (tmp_path / "workers.py").write_text(WORKERS)
    command = [sys.executable, tmp_path / "workers.py", CHAT]
    assert subprocess.check_output(command, text=True, timeout=300) == "7 1\n"
