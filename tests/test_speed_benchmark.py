"""The parts of `benchmarks/speed` on which its figures rest."""

import subprocess
from importlib import import_module

import numpy as np
import pytest

from spacy_discourse import read
from spacy_discourse.formats import FORMATS


@pytest.fixture
def speed(root, monkeypatch):
    monkeypatch.chdir(root)
    monkeypatch.syspath_prepend(root)
    return lambda name: import_module(f"benchmarks.speed.{name}")


@pytest.mark.parametrize("format", FORMATS)
def test_each_reader_gets_all_the_text(speed, format, tmp_path):
    messages = speed("inputs").Inputs(1, None, None, tmp_path).meeting_units(200)
    path = tmp_path / "chat.txt"
    path.write_text(speed("files").FILE_TEXT[format](messages), "utf-8", newline="")
    (dialogue,) = read(path)
    assert dialogue.messages == read(path, format)[0].messages
    assert " ".join(m["text"] for m in dialogue) == " ".join(m["text"] for m in messages)


def test_the_sample_resembles_the_corpus(speed):
    inputs, corpus = speed("inputs"), read("assets/everyday/train")
    sample = [corpus[i] for i in inputs.representative(corpus, 150)]

    def paired_text_a_unit(dialogues):
        lengths = ([len(unit["text"]) for unit in dialogue] for dialogue in dialogues)
        return sum(sum(inputs.paired(some)) for some in lengths) / inputs.count(dialogues)

    assert 150 <= inputs.count(sample) < 175
    assert paired_text_a_unit(sample) == pytest.approx(paired_text_a_unit(corpus), rel=0.03)


def test_typical_steps_have_the_mean_size_of_all(speed):
    sizes = np.random.default_rng(0).lognormal(size=900)
    assert sizes[speed("steps").typical(sizes, 3)].mean() == pytest.approx(sizes.mean(), rel=0.02)


def test_verdicts_know_whether_more_is_better(speed):
    target = speed("report").Target
    expected = ["**missed**", "met", "goal met"]
    assert [target("", ratio, 300, 500).verdict for ratio in (299, 300, 500)] == expected
    assert [target("", ms, 15, 5).verdict for ms in (16, 15, 5)] == expected


def test_a_process_is_measured_with_its_workers_and_without_its_parent(speed):
    run_python = speed("measure").run_python
    holding = "import time; held = b'x' * (100 * 2**20); time.sleep(1)"
    starting = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {holding!r}])"
    assert 100 < run_python("-c", starting).peak < 160
    with pytest.raises(subprocess.CalledProcessError):
        run_python("-c", "raise SystemExit(3)")
