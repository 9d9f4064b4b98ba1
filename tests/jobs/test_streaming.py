import gc
import io
import json
import sys
from functools import partial

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_discourse import Dialogue
from spacy_discourse.cli import chats
from spacy_discourse.cli.options import Device, Loader
from spacy_discourse.exports import WRITERS
from spacy_discourse.jobs import Job, job, make_batches, run


def dialogue(i, length=5):
    return Dialogue(i, [{"speaker": "a", "text": f"word{i}x{k}"} for k in range(length)])


@given(st.lists(st.integers(0, 12)), st.integers(1, 20))
def test_batches_hold_each_dialogue_once_and_stop_at_their_size(lengths, size):
    dialogues = [dialogue(i, length) for i, length in enumerate(lengths)]
    batches = list(make_batches(dialogues, size))
    assert [d for batch in batches for d in batch.dialogues] == dialogues
    for number, batch in enumerate(batches):
        assert (batch.number, batch.first) == (number, batch.dialogues[0].id)
        assert sum(max(len(d), 1) for d in batch.dialogues[:-1]) < size


def test_long_messages_fill_a_batch_sooner():
    assert len(list(make_batches([Dialogue(0, [{"text": "x" * 50_000}])] * 4, 100))) == 2


def test_input_is_read_only_as_results_are_taken(model):
    dialogues, told = map(dialogue, range(1000)), []
    work = Job(Loader(str(model), Device.cpu, False), WRITERS["jsonl"].pack)
    done = run(work, make_batches(dialogues, 10), on_progress=told.append)
    assert [len(next(done)[1]) for _ in range(3)] == [2, 2, 2]
    assert (next(dialogues).id, sum(told)) == (6, 30)


def test_docs_are_freed_without_the_garbage_collector(model):
    def count_docs():
        return sum(type(thing) is Doc for thing in gc.get_objects())

    work = Job(Loader(str(model), Device.cpu, False), WRITERS["text"].pack, gold=True)
    gc.disable()
    try:
        before = count_docs()
        assert len(list(run(work, make_batches(map(dialogue, range(40)), 50)))) == 4
        assert count_docs() - before < 5
    finally:
        gc.enable()


@pytest.mark.parametrize("format", WRITERS)
def test_words_are_forgotten_and_the_output_is_the_same(format, model, monkeypatch):
    def written():
        nlp, out = spacy.load(model), io.BytesIO()
        done = run(
            Job(lambda: nlp, WRITERS[format].pack), make_batches(map(dialogue, range(6)), 10)
        )
        WRITERS[format].join([piece for _, pieces in done for piece in pieces], out)
        return out.getvalue(), "word5x0" in nlp.vocab.strings

    expected, is_kept = written()
    monkeypatch.setattr(job, "_KEPT_STRINGS", 0)
    assert is_kept and written() == (expected, False)


@pytest.mark.parametrize("format", ["text", "json", "csv", "graphml", "dot"])
def test_batches_do_not_show_in_the_output(format, cli, quick, write_chats, tmp_path, monkeypatch):
    command = ["parse", write_chats(tmp_path / "c.jsonl", 7), *quick, "--format", format]
    whole = cli(*command).out
    monkeypatch.setattr(chats, "make_batches", partial(make_batches, size=10))
    assert "word6x4" in whole and cli(*command).out == whole


def test_a_log_beyond_spacys_limit_is_one_graph(cli, quick, tmp_path):
    messages = [{"id": i, "speaker": "ab"[i % 2], "text": "abcdefghi " * 45} for i in range(2500)]
    messages[-1]["reply_to"] = 0
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, messages)))
    [graph] = json.loads(cli("parse", tmp_path / "log.jsonl", *quick, "--format", "json").out)
    assert graph["edus"][-1]["start"] > spacy.blank("en").max_length
    links = [(link["x"], link["y"]) for link in graph["relations"]]
    assert links == [*((i, i + 1) for i in range(2498)), (0, 2499)]


@pytest.mark.parametrize("command", ["parse", "threads"])
def test_bad_files_are_named_and_the_others_written(command, cli, quick, write_chats, tmp_path):
    (folder := tmp_path / "in").mkdir()
    write_chats(folder / "a.jsonl", 2), write_chats(folder / "c.jsonl", 1)
    (folder / "b.txt").write_text("Not a chat.")
    result = cli(command, folder, tmp_path / "gone.txt", *quick, "-o", tmp_path / "out.json")
    first, second = result.err.splitlines()
    assert result.code == 1 and "b.txt: not a conv" in first and "gone.txt: No such" in second
    assert [d["id"] for d in json.loads((tmp_path / "out.json").read_text())] == ["a0", "a1", "c0"]


def test_a_bad_model_writes_nothing(cli, write_chats, tmp_path):
    result = cli("parse", write_chats(tmp_path / "c.jsonl", 1), "--model=absent", "--format=csv")
    assert (result.code, result.out) == (1, "")


def test_the_bar_counts_messages_towards_a_total(quick, cli, write_chats, tmp_path, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    eager = {"delay": 0, "mininterval": 0, "miniters": 1, "ncols": 100}
    monkeypatch.setattr(chats, "tqdm", lambda bar=chats.tqdm, **given: bar(**given | eager))
    monkeypatch.setattr(chats, "make_batches", partial(make_batches, size=10))
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    for name in "abc":
        write_chats(tmp_path / f"{name}.jsonl", 4)
    assert cli("parse", tmp_path, *quick).code == 0
    assert "10/60" in terminal.getvalue() and "60/60" in terminal.getvalue()
