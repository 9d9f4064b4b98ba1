import json
import random
import shutil
from collections import Counter
from io import StringIO
from itertools import groupby, islice
from pathlib import Path

import numpy as np
import pytest
import spacy
import torch
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config, registry
from transformers import AutoModel, AutoTokenizer

from spacy_discourse.errors import InputError
from spacy_discourse.graph import get_record
from spacy_discourse.models.bertline import LESSON_KEY, candidates
from spacy_discourse.models.conversation import Conversation
from spacy_discourse.models.torch.bertline import network_of
from spacy_discourse.models.torch.bertline_parts import CrossEncoder
from spacy_discourse.training.reader import make_corpus_v1
from spacy_discourse.workflow.bertline import tune

CONFIGS = Path(__file__).parents[2] / "configs"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
ANSWER, THANKS = "Question-answer_pair", "Acknowledgement"
DIALOGUES = [
    (
        ["ann: who has the key?", "bo: not me", "cy: i lost it", "ann: never mind"],
        [(0, 1, ANSWER), (0, 2, ANSWER), (1, 3, THANKS), (2, 3, THANKS)],
    ),
    (
        ["bo: the train is late", "bo: because of snow", "cy: how late?", "bo: an hour"],
        [(0, 1, "Explanation"), (0, 2, "Clarification_question"), (2, 3, ANSWER)],
    ),
    (["cy: lunch today?", "ann: yes please", "cy: great"], [(0, 1, ANSWER), (1, 2, THANKS)]),
]
GOLD = [links for _, links in DIALOGUES]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A one-layer encoder and a corpus."""
    folder = tmp_path_factory.mktemp("bertline")
    AutoModel.from_pretrained(MINILM, num_hidden_layers=1).save_pretrained(folder / "bert")
    AutoTokenizer.from_pretrained(MINILM).save_pretrained(folder / "bert")
    corpus = [
        {
            "edus": [dict(zip(("speaker", "text"), u.split(": "), strict=True)) for u in units],
            "relations": [{"x": x, "y": y, "type": label} for x, y, label in links],
        }
        for units, links in DIALOGUES
    ]
    (folder / "corpus.json").write_text(json.dumps(corpus))
    return folder


def configure(folder, name="bertline", stages=None, **paths):
    paths = {"train": folder / "corpus.json", "dev": folder / "corpus.json", **paths}
    overrides = {f"paths.{key}": str(path) for key, path in paths.items()}
    overrides["bertline.name"] = str(folder / "bert")
    overrides["components.discourse_parser.model.width"] = 64
    for stage in ("encoder", "linker", "labeller"):
        overrides[f"training.batcher.plans.{stage}.epochs"] = 30
        overrides[f"training.optimizer.learn_rate.rates.{stage}"] = 2e-3
    if stages:
        overrides["bertline.stages"] = stages
    return load_config(CONFIGS / f"{name}.cfg", overrides=overrides)


def fit(config):
    return train(init_nlp(config), stdout=StringIO())[0]


def examples_of(nlp, folder):
    return list(make_corpus_v1(folder / "corpus.json")(nlp))


def links_of(nlp):
    docs = nlp.pipe("\n".join(units) for units, _ in DIALOGUES)
    return [[(r["x"], r["y"], r["type"]) for r in get_record(doc)["relations"]] for doc in docs]


def same_weights(one, other, stage):
    weights = (network_of(nlp).parts[stage].state_dict().values() for nlp in (one, other))
    return all(torch.equal(a, b) for a, b in zip(*weights, strict=True))


@pytest.fixture(scope="module")
def saved(folder):
    fit(configure(folder)).to_disk(folder / "saved")
    return folder / "saved"


@pytest.fixture(scope="module")
def nlp(saved):
    return spacy.load(saved)


def test_one_run_of_all_stages_overfits_and_reloads(nlp):
    assert links_of(nlp) == GOLD


@pytest.mark.parametrize(
    ("name", "stage", "kept"),
    [("bertline-noinfo", "linker", "labeller"), ("bertline-simple", "labeller", "linker")],
)
def test_ablation_retrains_one_stage_and_stands_alone(
    folder, saved, nlp, tmp_path, name, stage, kept
):
    earlier, cache = tmp_path / "earlier", tmp_path / "cache"
    earlier.symlink_to(saved)
    fit(configure(folder, name, [stage], earlier=earlier, cache=cache)).to_disk(tmp_path / "out")
    earlier.unlink()
    assert len(list(cache.iterdir())) == len(DIALOGUES)
    shutil.rmtree(cache)
    reloaded = spacy.load(tmp_path / "out")
    assert links_of(reloaded) == GOLD == links_of(nlp)
    assert not cache.exists()
    assert same_weights(nlp, reloaded, "encoder") and same_weights(nlp, reloaded, kept)
    assert not same_weights(nlp, reloaded, stage)


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("bertline-noinfo", {"structure = false"}),
        ("bertline-simple", {"multitask = false", "negatives = 0.0"}),
    ],
)
def test_ablation_differs_in_nothing_else(name, changed):
    full, ablated = (
        (CONFIGS / f"{n}.cfg").read_text().splitlines()[1:] for n in ("bertline", name)
    )
    assert {new for old, new in zip(full, ablated, strict=True) if new != old} == changed


def test_cache_is_read_until_the_encoder_changes(saved, tmp_path):
    nlp = spacy.load(saved)
    network = network_of(nlp)

    def files_after_parsing():
        network.use_cache(tmp_path)
        assert links_of(nlp) == GOLD
        return {file.name: file.stat().st_ino for file in tmp_path.iterdir()}

    assert files_after_parsing() == files_after_parsing()
    network.parts["encoder"].pretrained.transformer.embeddings.LayerNorm.bias.data += 1e-4
    assert len(files_after_parsing()) == 2 * len(DIALOGUES)


def test_tuning_writes_the_threshold_into_the_pipeline(folder, saved, tmp_path):
    pipeline = shutil.copytree(saved, tmp_path / "pipeline")
    tune(pipeline, folder / "corpus.json", output=tmp_path / "dev.json")
    scores = json.loads((tmp_path / "dev.json").read_text())
    assert scores["discourse_link_f"] == max(scores["link_f_by_threshold"].values()) == 1
    decoder = spacy.load(pipeline).config["components"]["discourse_parser"]["decoder"]
    assert decoder["threshold"] == scores["threshold"] != 0.8


def conversation_of(nlp, texts):
    units, start = [], 0
    for i, text in enumerate(texts):
        units.append({"start": start, "end": start + len(text), "speaker": "ab"[i % 2]})
        start += len(text) + 1
    return Conversation.of(nlp.make_doc(" ".join(texts)), units)


def test_positions_keep_the_spacing_and_never_overflow(folder, nlp):
    encoder = CrossEncoder.download(str(folder / "bert"), max_unit_pieces=1000).eval()
    rng = random.Random(0)
    for most in (8, 100, 600):
        words = [rng.randint(1, most) for _ in range(12)]
        conversation = conversation_of(nlp, ["yes " * n for n in words])
        pairs = candidates(conversation, 10)
        rows = encoder.rows(conversation, pairs)
        for (head, child), row in zip(pairs, rows, strict=True):
            end = len(row.first) + row.gap + len(row.second)
            spacing = sum(n + 3 for n in words[head + 1 : child])  # with speaker, colon and [SEP]
            assert row.gap >= 0 and end <= 512
            assert row.gap == spacing or end == 512 or most == 600
    assert encoder.vectors([rows[-10:]])[0].isfinite().all()


def test_vectors_match_the_plain_transformer(folder, nlp):
    encoder = CrossEncoder.download(str(folder / "bert"), max_unit_pieces=64).eval()
    conversation = conversation_of(nlp, ["who is there?", "me", "and who are you, if I may ask?"])
    (vectors,) = encoder.vectors([encoder.rows(conversation, np.array([[0, 1], [0, 2]]))])
    tokenizer = AutoTokenizer.from_pretrained(folder / "bert")
    bert = AutoModel.from_pretrained(folder / "bert")
    seconds = [("b: me", 0), ("a: and who are you, if I may ask?", 4)]
    for vector, (second, gap) in zip(vectors, seconds, strict=True):
        inputs = tokenizer("a: who is there?", second, return_tensors="pt")
        positions = torch.arange(inputs["input_ids"].size(1)) + gap * inputs["token_type_ids"]
        expected = bert(**inputs, position_ids=positions).last_hidden_state[0, 0]
        assert torch.allclose(vector, expected, atol=1e-4)


def test_stages_come_in_order_with_their_own_pairs_and_rates(folder, nlp):
    config = configure(folder, stages=["labeller", "encoder"]).interpolate()["training"]
    config["optimizer"]["learn_rate"]["rates"]["labeller"] = 1.0
    resolved = registry.resolve({"b": config["batcher"], "r": config["optimizer"]["learn_rate"]})
    batches = list(resolved["b"](examples_of(nlp, folder)))
    stages = [batch[0].predicted.user_data[LESSON_KEY].stage for batch in batches]
    assert [(stage, len(list(run))) for stage, run in groupby(stages)] == [
        ("encoder", 30),
        ("labeller", 30),
    ]
    for batch in batches[30:]:
        is_link = Counter(
            e.predicted.user_data[LESSON_KEY].pairs[0]
            in [[r["x"], r["y"]] for r in get_record(e.reference)["relations"]]
            for e in batch
        )
        assert is_link == {True: 9, False: 2}
    rates = list(islice(resolved["r"], 61))
    assert max(rates[:30]) == pytest.approx(2e-3, rel=0.1)
    assert max(rates[30:]) == pytest.approx(1, rel=0.1)
    assert max(rates[30], rates[59], rates[60]) < 0.05


def test_resuming_in_python_gives_a_constant_rate(saved):
    optimizer = spacy.load(saved).resume_training()
    optimizer.step_schedules()
    assert optimizer.learn_rate == 2e-3


def test_short_texts_and_a_long_chat(nlp):
    for text in ("", "ann: hello"):
        assert not get_record(nlp(text))["relations"]
    links = get_record(nlp("\n".join(f"p{i % 3}: line {i}" for i in range(30))))["relations"]
    assert {link["y"] for link in links} == set(range(1, 30))
    assert all(0 < link["y"] - link["x"] <= 10 for link in links)


def test_a_new_label_changes_no_prediction(saved):
    nlp = spacy.load(saved)
    parser = nlp.get_pipe("discourse_parser")
    assert parser.add_label("Contrast") == 1
    assert links_of(nlp) == GOLD


def test_misuse_is_explained(folder, nlp):
    with pytest.raises(InputError, match="paths.earlier"):
        init_nlp(configure(folder, stages=["linker"]))
    with pytest.raises(InputError, match="one or more of"):
        init_nlp(configure(folder, stages=["decoder"]))
    with pytest.raises(ValueError, match="Stages.v1"):
        nlp.update(examples_of(nlp, folder), sgd=False)
