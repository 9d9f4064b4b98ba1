import spacy

from spacy_discourse import doc_from_edus
from spacy_discourse.evaluation.rules import naming, previous_unit

nlp = spacy.blank("en")


def units(*lines):
    return doc_from_edus(nlp, [{"speaker": s, "text": t} for s, t in lines])._.discourse.edus


def test_the_naming_rule():
    chat = units(
        ("Ann Lee", "is bob[m] here?"),  # he has not spoken yet
        ("bob[m]", "the annex is locked"),
        ("cal", "@ANN, bob[m]: I have a key"),  # the first person named
        ("bob[m]", "good"),  # the last unit to him
        ("bob[m]", "says bob[m]"),  # his own last unit
        ("dee", "ask cal"),
    )
    assert naming(chat) == {(0, 2), (2, 3), (3, 4), (2, 5)}


def test_without_speakers_both_rules_make_a_chain():
    chat = units((None, "one"), (None, ""), (None, "three"))
    assert naming(chat) == previous_unit(chat) == {(0, 1), (1, 2)}
    assert naming([]) == previous_unit([]) == set()
