import random
import runpy
from types import SimpleNamespace

import pytest

from spacy_discourse import Dialogue, InputError


@pytest.fixture(scope="module")
def robustness(root):
    return SimpleNamespace(**runpy.run_path(str(root / "benchmarks/robustness.py")))


@pytest.fixture(scope="module")
def segmenter(root):
    return SimpleNamespace(**runpy.run_path(str(root / "benchmarks/segmenter.py")))


def printed_rows(capsys):
    lines = capsys.readouterr().out.splitlines()[2:]
    return {row[1]: row[2:] for row in ([c.strip() for c in x.split("|")[1:-1]] for x in lines)}


def test_renaming_reaches_the_text_and_leaves_other_words(robustness):
    lines = [("Ann Lee", "will @BO[1] come?"), ("bo[1]", "ann, Ann Lee: the annex"), ("Will", "")]
    units = robustness.rename([{"speaker": s, "text": t} for s, t in lines], random.Random(0))
    ann, bo, will = (unit["speaker"] for unit in units)
    assert len({ann, bo, will} & set(robustness.NAMES)) == 3
    assert [unit["text"] for unit in units] == [f"will @{bo} come?", f"{ann}, {ann}: the annex", ""]


def test_earlier_talk_has_its_own_speakers_and_messages(robustness):
    corpus = [Dialogue(i, [{"speaker": "ann", "text": f"{i}"}] * 12) for i in range(2)]
    units = robustness.after_other_talk(corpus[0], corpus, random.Random(0))
    found = [(unit["speaker"] == "ann", unit["text"]) for unit in units]
    assert found == [(False, "1")] * 10 + [(True, "0")] * 12
    assert [unit["message"] for unit in units] == list(range(22))


def test_the_robustness_table(robustness, small_corpus, capsys):
    robustness.main([small_corpus])
    rows = printed_rows(capsys)
    assert list(rows) == ["none", "new names", "upper case", "lower case", "earlier talk"]
    assert rows["earlier talk"][-1].endswith("% of 4")


def test_the_segmenter_table(segmenter, small_corpus, capsys):
    segmenter.main([small_corpus])
    rows = printed_rows(capsys)
    assert rows["gold"][1] == "100.0"
    assert rows["whole messages"][0] == "0.0 [0.0, 0.0]"
    assert float(rows["whole messages"][1]) < float(rows["segmenter"][1])


def test_units_without_messages_are_refused(segmenter, tmp_path):
    (tmp_path / "c.jsonl").write_text('{"edus": [{"text": "hi"}]}\n' * 2)
    with pytest.raises(InputError, match='c.jsonl: .*"message"'):
        segmenter.main([tmp_path / "c.jsonl"])
