import pytest
import spacy

from spacy_discourse import InputError, LiveDialogue


def test_links_arrive_with_each_message_and_stay(ready):
    live = LiveDialogue(ready)
    assert live.add("ann", "does anyone have a charger?", id="m1") == []
    (link,) = live.add("bob", "yes, I do")
    assert (link.head.id, link.label, link.child.i) == ("m1", "Question-answer_pair", 1)
    assert link.child.span.text == "yes, I do"
    for i in range(30):
        assert {r.child.i for r in live.add(f"p{i % 3}", f"and number {i}?")} <= {i + 2}
    assert live.relations[0] == link
    graph = live.to_doc()._.discourse
    assert [edu.message for edu in graph.edus] == list(range(32))
    assert [(r.head.i, r.child.i) for r in graph.relations] == [
        (r.head.i, r.child.i) for r in live.relations
    ]


def test_the_model_sees_a_bounded_history(ready, monkeypatch):
    parser, sizes = ready.get_pipe("discourse_parser"), []
    score_pairs = parser.score_pairs
    monkeypatch.setattr(parser, "score_pairs", lambda c: sizes.append(len(c[0])) or score_pairs(c))
    live = LiveDialogue(ready)
    for _ in range(70):
        live.add("ann", "")
    assert sizes[-10:] == [51] * 10


def test_a_parser_is_needed():
    with pytest.raises(InputError, match="add_pipe"):
        LiveDialogue(spacy.blank("en"))
