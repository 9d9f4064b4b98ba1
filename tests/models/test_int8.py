"""Prediction through ONNX Runtime, against the torch networks that it is exported from."""

import subprocess
import sys

import numpy as np
import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_discourse import doc_from_edus, read
from spacy_discourse.models.conversation import MessageText
from spacy_discourse.models.int8.weights import expand, quantise
from spacy_discourse.training.reader import make_corpus_v1


def pipe(name, **config):
    return spacy.blank("en").add_pipe(name, config={"device": "cpu", **config})


def link_scores(parser, docs):
    return np.concatenate([s.link[np.lexsort((s.head, s.child))] for s in parser.predict(docs)])


@pytest.fixture(scope="module")
def docs(root, ready):
    dialogues = read(root / "assets/everyday/dev/neighbours.jsonl")[:6]
    long = [unit for dialogue in dialogues for unit in dialogue]
    return [doc_from_edus(ready, units) for units in [*dialogues, long, long[:1], long[:2]]]


def test_the_shipped_parser_graph_agrees_with_torch(docs):
    int8, exact = (
        link_scores(pipe("discourse_parser", precision=p), docs) for p in ("auto", "float32")
    )
    assert 0 < np.abs(int8 - exact).mean() < 0.003
    assert np.abs(int8 - exact).max() < 0.25


def test_the_shipped_segmenter_graph_agrees_with_torch():
    messages = [MessageText("no thanks, i have plenty but maybe later"), MessageText("ok " * 300)]
    found = []
    for precision in ("auto", "float32"):
        segmenter = pipe("discourse_segmenter", precision=precision)
        segmenter.ensure_weights()
        found.append([p for some in segmenter.model.predict(messages) for p in some.values()])
    gaps = np.abs(np.subtract(*found))
    assert gaps.mean() < 0.04 and gaps.max() < 0.25


def test_neither_batch_mates_nor_threads_change_a_score(docs):
    parser, threads = pipe("discourse_parser"), torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        together = link_scores(parser, docs)
    finally:
        torch.set_num_threads(threads)
    alone = np.concatenate([link_scores(parser, [doc]) for doc in docs])
    np.testing.assert_array_equal(together, alone)


def test_predictions_follow_training(docs, small_corpus):
    nlp = spacy.blank("en")
    parser = nlp.add_pipe("discourse_parser", config={"device": "cpu"})
    before = link_scores(parser, docs[:2])
    nlp.update(list(make_corpus_v1(small_corpus)(nlp)), sgd=nlp.resume_training())
    after = link_scores(parser, docs[:2])
    assert np.abs(after - before).max() > 0.01
    reloaded = pipe("discourse_parser").from_bytes(parser.to_bytes())
    np.testing.assert_array_equal(link_scores(reloaded, docs[:2]), after)


def test_a_saved_pipeline_predicts_with_no_export_and_no_encoder_code(ready, tmp_path):
    ready.to_disk(tmp_path)
    program = (
        "import spacy, sys\n"
        "nlp = spacy.load(sys.argv[1], config={'components.discourse_parser.device': 'cpu'})\n"
        "print(len(nlp('ann: tea?\\nbob: yes')._.discourse.relations), "
        "{'onnxscript', 'transformers.models.bert.modeling_bert'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
    assert output == "1 set()\n"


@given(st.integers(0, 1000))
def test_quantising_rounds_once(seed):
    generator = torch.Generator().manual_seed(seed)
    weights = {"large": torch.randn(200, 100, generator=generator), "own_scale": torch.ones(3)}
    stored = quantise(weights)
    restored = expand(stored)
    assert restored.keys() == weights.keys()
    assert (restored["large"] - weights["large"]).abs().max() < 0.025
    assert torch.equal(quantise(restored)["large"], stored["large"])
    assert quantise(stored).keys() == stored.keys()
