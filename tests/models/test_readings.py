import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_discourse import doc_from_edus
from spacy_discourse.models.conversation import Conversation
from spacy_discourse.models.names import find_mentions
from spacy_discourse.models.readings import POSITION, plan_readings

NLP = spacy.blank("en")


def readings(messages, lengths):
    doc = doc_from_edus(NLP, [{"speaker": s, "text": t} for s, t in messages])
    conversation = Conversation.of(doc, doc._.discourse["edus"])
    pieces = [[i] * length for i, length in enumerate(lengths)]
    mentions = find_mentions(conversation)
    settings = {"size": 32, "reach": 10, "recall": 6, "budget": 300}
    return list(plan_readings(0, conversation, pieces, mentions, **settings))


people = st.sampled_from([f"user{letter}" for letter in "abcdefghijklmnopqrst"])


@given(st.lists(st.tuples(people, people, st.integers(1, 64)), min_size=1, max_size=120))
def test_each_unit_is_decided_once_within_the_budget(units):
    found = readings([unit[:2] for unit in units], [unit[2] for unit in units])
    decided = [r.facts[i, POSITION] for r in found for i in r.decided]
    assert decided == list(range(len(units)))
    for reading in found:
        positions = reading.facts[:, POSITION].tolist()
        assert positions == sorted(set(positions)) == list(dict.fromkeys(reading.ids))
        assert sum(reading.lengths) == len(reading.ids) <= 300
        assert len(positions) <= 32 + 6


def test_far_units_by_and_to_the_people_involved_are_recalled():
    opening = [("ann", "it broke"), ("eve", "hi"), ("bob", "ann: reboot"), ("cal", "lunch?")]
    filler = [(f"p{i % 2}", "lol") for i in range(70)]
    messages = [*opening, *filler, ("ann", "that worked"), ("dee", "cal: yes")]
    last = readings(messages, [3] * len(messages))[-1]
    assert [i for i in last.facts[:, POSITION] if i < 10] == [0, 2, 3]
