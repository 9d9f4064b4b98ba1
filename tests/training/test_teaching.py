from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import spacy
from thinc.api import Adam, fix_random_seed

from spacy_discourse import doc_from_edus, read
from spacy_discourse.corpus.gold import write_corpus
from spacy_discourse.training.reader import make_corpus_v1
from spacy_discourse.training.teaching import taught


def pair_weights(dialogue):
    weights = Counter()
    for link in dialogue.relations:
        weights[link["x"], link["y"]] += link["weight"]
    return weights


def link_scores(nlp, dialogue):
    (scores,) = nlp.get_pipe("discourse_parser").predict([doc_from_edus(nlp, dialogue)])
    pairs = zip(scores.head.tolist(), scores.child.tolist(), strict=True)
    return dict(zip(pairs, scores.link.tolist(), strict=True))


@pytest.fixture
def unlabelled(root):
    return read(root / "assets/unlabelled/groups.jsonl")[:3]


def test_unlabelled_chat_gets_the_teachers_probabilities(ready, unlabelled):
    for dialogue in taught([ready, ready], unlabelled):
        likely = {pair: p for pair, p in link_scores(ready, dialogue).items() if p > 0.02}
        assert pair_weights(dialogue) == pytest.approx(likely, abs=1e-3)


def test_given_links_stay_and_get_labels(ready, unlabelled):
    links = [{"x": 0, "y": 1, "type": None}, {"x": 0, "y": 3, "type": "Other"}]
    (dialogue,) = taught([ready], [replace(unlabelled[0], relations=links)])
    assert pair_weights(dialogue) == pytest.approx({(0, 1): 1, (0, 3): 1}, abs=1e-3)
    labels = ready.get_pipe("discourse_parser").labels
    assert {link["type"] for link in dialogue.relations} <= set(labels)


def test_teachers_with_different_labels_vote_by_name(ready, unlabelled):
    def label_weights(*teachers):
        weights = Counter()
        for link in taught(teachers, unlabelled[:1])[0].relations:
            weights[link["type"]] += link["weight"]
        return weights

    other = spacy.blank("en")
    parser = other.add_pipe("discourse_parser")
    parser.ensure_weights()
    parser.cfg["labels"] = [label.upper() for label in parser.labels]
    alone, together = label_weights(ready), label_weights(ready, other)
    label, weight = alone.most_common(1)[0]
    assert together[label] == together[label.upper()] == pytest.approx(weight / 2, rel=0.2)


def test_a_student_learns_the_probabilities(ready, unlabelled, small_encoder, tmp_path):
    fix_random_seed(0)
    write_corpus(ready, taught([ready], unlabelled[:1]), tmp_path / "taught.spacy")
    student = spacy.blank("en")
    config = {"model": {"encoder": {"name": small_encoder}}, "precision": "float32"}
    student.add_pipe("discourse_parser", config=config)
    examples = list(make_corpus_v1(tmp_path / "taught.spacy")(student))
    student.initialize(lambda: examples)
    optimizer = Adam(1e-4)
    for _ in range(120):
        student.update(examples, sgd=optimizer)
    wanted, learnt = (list(link_scores(nlp, unlabelled[0]).values()) for nlp in (ready, student))
    assert np.abs(np.subtract(wanted, learnt)).max() < 0.2
