import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_discourse import InputError
from spacy_discourse.cli import make_app


def corpus(heads, texts=("tea?", "no\nthanks", "ok"), n=4):
    units = [{"speaker": "ann", "text": text} for text in texts]
    links = [{"x": x, "y": y, "type": "Comment"} for y, x in enumerate(heads, start=1)]
    return [{"id": f"g{i}", "edus": units, "relations": links} for i in range(n)]


def run(*arguments):
    return CliRunner().invoke(make_app(), arguments, catch_exceptions=False)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gold.json").write_text(json.dumps(corpus([0, 1])))
    Path("a.json").write_text(json.dumps(corpus([0, 1])))
    Path("b.jsonl").write_text("\n".join(map(json.dumps, corpus([0, 0]))))


@pytest.mark.parametrize("gold", ["gold.json", "gold.spacy"])
def test_the_table_and_the_file(gold):
    run("convert", "gold.json", "gold.spacy")
    result = run("compare", gold, "a.json", "b.jsonl", "--samples", "199", "-o", "out.json")
    row = "link, strict 100.00 [100.00, 100.00] 50.00 [50.00, 50.00] +50.00 [+50.00, +50.00] 0.01"
    assert row in " ".join(result.stdout.split())
    assert "under 30 dialogues" in result.stderr
    rooted = json.loads(Path("out.json").read_text())["discourse_rel_rooted_f"]
    assert rooted["b"]["value"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (corpus([0], n=3), "has 3 dialogues where the gold corpus has 4"),
        (corpus([0], ["tea?", "no"]), r"dialogue 0 \(id 'g0'\): has 2 units where .* 3"),
        (corpus([0], ["tea?", "yes", "ok"]), "dialogue 0 .*unit 1 is 'yes'"),
        ([{"speaker": "ann", "text": "tea?"}], "holds no predictions"),
    ],
)
def test_predictions_of_other_dialogues_are_refused(content, cause):
    Path("other.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=f"^other.json: {cause}"):
        run("compare", "gold.json", "a.json", "other.json")


def test_gold_needs_relations():
    Path("gold.json").write_text(json.dumps(corpus([])))
    with pytest.raises(InputError, match="^gold.json: holds no gold relations"):
        run("compare", "gold.json", "a.json", "b.jsonl")


def test_the_result_never_replaces_an_input():
    with pytest.raises(InputError, match="^a.json: "):
        run("compare", "gold.json", "a.json", "b.jsonl", "-o", "a.json")
    assert json.loads(Path("a.json").read_text()) == corpus([0, 1])


def test_a_dash_is_standard_output():
    result = run("compare", "gold.json", "a.json", "b.jsonl", "--samples", "199", "-o", "-")
    assert json.loads(result.stdout)["discourse_link_f"]["b"]["value"] == 0.5
    assert not Path("-").exists()
