import spacy

from spacy_discourse import doc_from_edus
from spacy_discourse.models.conversation import Conversation
from spacy_discourse.models.names import LETTERS, anonymise, find_mentions


def lines(*messages, letters=LETTERS):
    doc = doc_from_edus(spacy.blank("en"), [{"speaker": s, "text": t} for s, t in messages])
    conversation = Conversation.of(doc, doc._.discourse["edus"])
    return anonymise(conversation, find_mentions(conversation), letters)


def test_full_names_first_names_and_nicknames():
    assert lines(
        ("Ann Lee", "hunt[]: hi"), ("hunt[]", "thanks ann, @Ann Lee!"), ("bo", "annual")
    ) == ["A: @B: hi", "B: thanks @A, @A!", "C: annual"]


def test_a_name_that_is_a_common_word_needs_marking():
    assert lines(("Will", "hi"), ("2", "I will"), ("x", "@will 2 sheep")) == [
        "A: hi",
        "B: I will",
        "C: @A 2 sheep",
    ]


def test_the_longest_unused_letter_is_reused():
    speakers = ["p", "q", "p", "r", "p"]
    assert lines(*((s, "") for s in speakers), letters="AB") == ["A:", "B:", "A:", "B:", "A:"]


def test_an_address_is_found_despite_a_slip():
    assert lines(
        ("_timello", "hi"),
        ("gremuchnik", "thanks timello"),
        ("linux_user4", "gremuchink: yes"),
        ("bo", "grem, linux is fine"),
        ("bo", "well, no"),
    ) == ["A: hi", "B: thanks @A", "C: @B: yes", "D: @B, linux is fine", "D: well, no"]


def test_a_whole_name_wins_over_the_latest_bearer_of_its_first_word():
    assert lines(("Alex Kim", "hi"), ("Alex Ross", "@Alex Kim hi"), ("bo", "alex kim or Alex")) == [
        "A: hi",
        "B: @A hi",
        "C: @A or @B",
    ]
    speakers = [("Speaker 1", "hi"), ("Speaker 12", "my speaker broke"), ("x", "Speaker 1, yes")]
    assert lines(*speakers) == ["A: hi", "B: my speaker broke", "C: @A, yes"]


def test_roles_and_replies_are_not_taken_for_names():
    assert lines(("User", "hi"), ("Suresh", "add a user"), ("Hank", "sure, @user")) == [
        "A: hi",
        "B: add a user",
        "C: sure, @A",
    ]
