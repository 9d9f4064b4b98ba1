import json

import pytest
import spacy

from spacy_discourse.training.excerpts import CONTEXT_KEY
from spacy_discourse.training.reader import make_corpus_v1


def chain(name, n_units, distance):
    edus = [{"speaker": "a", "text": f"{name}{i}"} for i in range(n_units)]
    relations = [{"x": i - distance, "y": i, "type": None} for i in range(distance, n_units)]
    return {"edus": edus, "relations": relations}


def examples(tmp_path, dialogues, **settings):
    (tmp_path / "corpus.json").write_text(json.dumps(dialogues))
    return list(make_corpus_v1(tmp_path / "corpus.json", **settings)(spacy.blank("en")))


def taught(example):
    context = example.reference.user_data.get(CONTEXT_KEY, 0)
    relations = example.reference._.discourse.relations
    return [(r.head.text, r.child.text) for r in relations if r.child.i >= context]


@pytest.mark.parametrize("distance, history", [(12, 0), (40, 28)])
def test_each_lap_teaches_each_link_once_with_other_cuts(tmp_path, distance, history):
    found = examples(tmp_path, [chain("u", 100, distance)], max_units=31, history=history, repeat=2)
    expected = [(f"u{i - distance}", f"u{i}") for i in range(distance, 100)]
    assert [link for example in found for link in taught(example)] == expected * 2
    assert len({example.text for example in found}) == len(found)
    assert all(example.predicted._.discourse.relations == [] for example in found)


def test_distracting_talk_is_only_context(tmp_path):
    found = examples(tmp_path, [chain("a", 12, 1), chain("b", 12, 1)], distract=1.0, repeat=5)
    distracted = [example for example in found if example.reference.user_data.get(CONTEXT_KEY)]
    assert len(found) == 10 and distracted
    for example in distracted:
        units, context = (
            example.reference._.discourse.edus,
            example.reference.user_data[CONTEXT_KEY],
        )
        name = units[-1].text[0]
        assert all(unit.text[0] != name for unit in units[:context])
        assert taught(example) == [(f"{name}{i}", f"{name}{i + 1}") for i in range(11)]


def test_near_copies_count_as_one_and_take_turns(tmp_path):
    dialogues = [chain("a", 8, 1), chain("b", 5, 1), chain("a", 7, 1), chain("a", 16, 1)]

    def lengths(repeat):
        found = examples(tmp_path, dialogues, distinct=True, repeat=repeat)
        return [len(example.reference._.discourse.edus) for example in found]

    assert lengths(1) == [8, 5, 16]  # only half of the last is a copy
    assert lengths(3) == [8, 7, 8, 5, 5, 5, 16, 16, 16]


@pytest.mark.parametrize(
    "texts, n_distinct",
    [
        (["hi ok a b c", "hi ok x y", "hi ok x y"], 2),
        (["ok a b c", "ok ok ok x y"], 2),
        (["a b c d e f", "a b"], 2),
        (["a b", "a b c d e f"], 2),
    ],
)
def test_common_units_neither_make_nor_hide_a_copy(tmp_path, texts, n_distinct):
    dialogues = [
        {"edus": [{"speaker": "a", "text": word} for word in text.split()], "relations": []}
        for text in texts
    ]
    assert len(examples(tmp_path, dialogues, distinct=True)) == n_distinct


def test_copies_are_sampled_as_one_and_a_labelled_one_stands_for_them(tmp_path):
    dialogues = [chain(name, 6, 1) | {"relations": []} for name in "abc"]
    dialogues += [chain(name, 5, 1) for name in "abc"]
    found = [
        example
        for settings in ({"sample": 2}, {"skip": 2})
        for example in examples(tmp_path, dialogues, distinct=True, **settings)
    ]
    assert sorted(taught(example)[0][0] for example in found) == ["a0", "b0", "c0"]


def test_skip_gives_what_the_sample_leaves(small_corpus):
    def texts(**settings):
        return [e.text for e in make_corpus_v1(small_corpus, **settings)(spacy.blank("en"))]

    assert len(texts(sample=3)) == 3
    assert sorted(texts(sample=3) + texts(skip=3)) == sorted(texts())
