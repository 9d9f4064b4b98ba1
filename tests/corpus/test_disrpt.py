import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_discourse import Dialogue, InputError
from spacy_discourse.workflow.disrpt import mark_messages, read_disrpt


def disrpt(tmp_path, *sentences):
    """A star marks the words that start a unit."""
    lines = ["# newdoc_id = game"]
    for speaker, words in sentences:
        lines.append(f"# speaker = {speaker}")
        for i, word in enumerate(words.split(), start=1):
            lines.append(f"{i}\t{word.lstrip('*')}\t_\tSeg={'B-seg' if '*' in word else 'O'}")
        lines.append("")
    (tmp_path / "game.conllu").write_text("\n".join(lines), "utf-8")
    return list(read_disrpt(tmp_path / "game.conllu"))


def dialogue(*texts):
    return Dialogue("game", [{"speaker": "ann", "text": text} for text in texts])


def test_a_unit_may_span_two_sentences(tmp_path):
    (game,) = disrpt(tmp_path, ("ann", "*oh !"), ("ann", "well *go on"), ("bob", "*ok"))
    found = [(unit["text"], unit["message"]) for unit in game]
    assert found == [("oh ! well", 0), ("go on", 0), ("ok", 1)]


def test_one_sentence_or_a_changed_order_shows_a_message(tmp_path):
    texts = "*hi", "*if it rains *we stay ,", "*I pay .", "*Café ?", "*bye"
    game = disrpt(tmp_path, *(("ann", text) for text in texts))
    stac = dialogue("we stay,", "if it rains", "Caf?", "I pay.", "bye")
    stac.relations = [{"x": 0, "y": 1, "type": "Conditional"}]
    (marked,) = mark_messages([stac], game)
    assert [unit.pop("message") for unit in marked] == [0, 0, 1, 1, 2]
    assert marked == stac
    with pytest.raises(InputError, match="lack the dialogue of game that starts 'hi'"):
        mark_messages([dialogue("hi", "bye")], game)


@given(st.lists(st.integers(1, 4), min_size=1, max_size=8), st.integers(0, 99))
def test_two_messages_are_never_joined(sizes, seed):
    rng = random.Random(seed)
    messages = [[f"{m} unit {i}" for i in range(size)] for m, size in enumerate(sizes)]
    shuffled = dialogue(*(text for texts in messages for text in rng.sample(texts, len(texts))))
    for sentence, unit in enumerate(shuffled):
        unit["message"] = sentence
    (marked,) = mark_messages([dialogue(*sum(messages, []))], [shuffled])
    pairs = {(unit["message"], unit["text"][0]) for unit in marked}
    assert len(pairs) == len(dict(pairs))
