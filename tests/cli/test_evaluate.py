import json

import pytest

from spacy_discourse.evaluation.bootstrap import METRICS
from spacy_discourse.evaluation.calibration import calibration_error


def evaluate(cli, gold, tmp_path):
    result = cli("evaluate", gold, "-o", tmp_path / "scores.json")
    assert result.code == 0, result.err
    lines = [" ".join(line.split()) for line in result.out.splitlines()]
    return json.loads((tmp_path / "scores.json").read_text()), lines


def test_calibration_and_intervals(cli, small_corpus, tmp_path):
    scores, lines = evaluate(cli, small_corpus, tmp_path)
    gold = json.loads(small_corpus.read_text())
    parsed = json.loads(cli("parse", small_corpus, "--format", "json").out)
    links = [
        (link["score"], (link["x"], link["y"]) in {(r["x"], r["y"]) for r in wanted["relations"]})
        for wanted, found in zip(gold, parsed, strict=True)
        for link in found["relations"]
    ]
    error = scores["discourse_link_ece"]
    assert error == pytest.approx(calibration_error(*zip(*links, strict=True)), abs=0.02)
    assert lines[-1] == f"Expected calibration error of the links' scores: {error:.3f}"
    for metric in METRICS:
        value, bounds = scores[f"discourse_{metric}"], scores["discourse_intervals"][metric]
        assert bounds["low"] <= value <= bounds["high"]
        shown = f"{100 * value:.2f} [{100 * bounds['low']:.2f}, {100 * bounds['high']:.2f}]"
        assert any(line.endswith(shown) for line in lines)


def test_one_dialogue_gets_the_rules_scores_and_no_interval(cli, tmp_path):
    chat = [("ann", "tea?"), ("bob", "is the shop open?"), ("cal", "ann: yes please")]
    edus = [{"speaker": speaker, "text": text} for speaker, text in chat]
    links = [{"x": 0, "y": 2, "type": "[red]Reply"}]
    (tmp_path / "gold.json").write_text(json.dumps([{"edus": edus, "relations": links}]))
    scores, lines = evaluate(cli, tmp_path / "gold.json", tmp_path)
    assert scores["discourse_rule_link_f"] == {"previous": 0, "naming": 1}
    assert scores["discourse_intervals"] is None
    expected = {
        "Overall P R F1",
        "previous unit 0.00",
        "naming 100.00",
        "[red]Reply 0.00 0.00 0.00 1",
    }
    assert expected <= set(lines)


def test_no_predicted_links_give_no_calibration_error(cli, tmp_path):
    dialogue = {"edus": [{"text": "hi"}], "relations": [{"x": 0, "y": 0, "type": None}]}
    (tmp_path / "gold.json").write_text(json.dumps([dialogue]))
    scores, lines = evaluate(cli, tmp_path / "gold.json", tmp_path)
    assert scores["discourse_link_ece"] is None
    assert lines[-1].startswith("Gold links out of")
