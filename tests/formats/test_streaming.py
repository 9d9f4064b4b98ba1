"""Large JSON Lines files, and going on after a bad file."""

import io
import json
import shutil
import sys
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_discourse import InputError
from spacy_discourse.formats import iter_dialogues, json_lines, read, reader, source

MESSAGE = st.fixed_dictionaries(
    {"speaker": st.sampled_from(["ann", "Ann", "zoë"]), "text": st.text("a é\u2028\n", max_size=4)},
    optional={
        "conversation": st.sampled_from([1, "1", "b", "\ud83d"]),
        "time": st.sampled_from(["01/02/2024 10:00", "13/02/2024 10:00", 7]),
        "id": st.integers(0, 3),
        "reply_to": st.sampled_from(["1", "-1"]),
    },
)
MESSAGES = st.lists(MESSAGE, max_size=3)
LAYOUTS = {
    "messages": lambda i, turns: [{"conversation": i % 400, **turn} for turn in turns],
    "conversations": lambda i, turns: [{"messages": turns}],
    "corpus": lambda i, turns: [{"edus": turns}],
}


@pytest.fixture
def both(load, monkeypatch):
    """What reading a text whole and as a stream gives: dialogues, or an error's message."""

    def outcome(text, min_bytes):
        monkeypatch.setattr(json_lines, "MIN_BYTES", min_bytes)
        try:
            return load(text)
        except InputError as error:
            return str(error)

    return lambda text: (outcome(text, sys.maxsize), outcome(text, 0))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    st.one_of(
        st.lists(line, min_size=2, max_size=6)
        for line in (
            MESSAGE,
            st.lists(MESSAGE, min_size=1, max_size=3),
            st.fixed_dictionaries({"messages": MESSAGES}),
            st.fixed_dictionaries({"edus": MESSAGES}),
        )
    ),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.sampled_from(["", "\ufeff"]),
)
def test_a_stream_gives_the_same_dialogues(both, values, ending, start):
    whole, streamed = both(start + ending.join(map(json.dumps, values)))
    assert streamed == whole and isinstance(whole, list)


@pytest.mark.parametrize(
    "text",
    [
        '{"role": "a", "content": "b"}\n{"role": "a"\n{"role": "a"}',
        '{"role": "a", "content": "b"}\n\n{"role": "a"}',
        '{"edus": []}\n{"edus": [}\n',
        '{"edus": []}\n{"edus": [{}]}\n',
        '{"messages": []}\n7\n',
    ],
)
def test_a_stream_gives_the_same_errors(both, text):
    whole, streamed = both(text)
    assert streamed == whole and "input.dat: " in whole


@pytest.mark.parametrize("layout", LAYOUTS)
def test_memory_holds_a_small_part_of_the_file(layout, tmp_path):
    turns = [{"speaker": "ann", "text": "x" * 1000}] * 5
    values = (value for i in range(800) for value in LAYOUTS[layout](i, turns))
    (path := tmp_path / "big.jsonl").write_text("\n".join(map(json.dumps, values)))
    next(iter_dialogues(path))  # imports what it needs
    tracemalloc.start()
    n_messages = sum(map(len, iter_dialogues(path)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert n_messages == 4000 and peak < path.stat().st_size / 10


def test_the_limit_is_on_a_line_and_a_dialogue_not_on_the_file(load, monkeypatch):
    monkeypatch.setattr(json_lines, "MIN_BYTES", 0)
    for module in (source, json_lines, reader):
        monkeypatch.setattr(module, "MAX_FILE_BYTES", 500)
    monkeypatch.setattr(reader, "MIB", 100)
    line = '{"edus": [{"text": "hi"}]}\n'
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(line.encode() * 100)))
    assert len(load(line * 100)) == len(read("-")) == 100
    with pytest.raises(InputError, match="line 2: larger than the limit .* a line"):
        load(line + line.replace("hi", "x" * 500))
    with pytest.raises(InputError, match="conversation 'input': larger than .* a dialogue"):
        load('{"speaker": "ann", "text": "hi"}\n' * 100)
    with pytest.raises(InputError, match="line 2: not UTF-8"):
        load((line + line.replace("hi", "é")).encode("cp1252"))


def test_a_bad_file_or_channel_gives_nothing_and_costs_no_other(examples, tmp_path, monkeypatch):
    monkeypatch.setattr(json_lines, "MIN_BYTES", 0)
    (tmp_path / "a.jsonl").write_text('{"edus": []}\n{"edus": []}\n{"edus"')
    export = shutil.copytree(examples / "slack-export", tmp_path / "b")
    (export / "broken").mkdir()
    (export / "broken/2024-03-15.json").write_text("[")
    (tmp_path / "c.txt").write_text("ann: hi")
    errors, files = [], []
    dialogues = iter_dialogues(tmp_path, on_error=errors.append, on_file=lambda *a: files.append(a))
    assert [dialogue.id for dialogue in dialogues] == ["release", "c"]
    assert len(errors) == 2 and "a.jsonl: line 3" in str(errors[0]) and "broken" in str(errors[1])
    assert files == [(7, 1)]
