"""Real `spacy train` runs of the pair grid's configs."""

import json
import shutil

import pytest
import spacy
from spacy.cli.apply import apply
from spacy.cli.debug_config import debug_config
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.tokens import DocBin, Span
from spacy.training import Example
from spacy.util import load_config

from spacy_discourse import read
from spacy_discourse.corpus.gold import read_gold, write_corpus
from spacy_discourse.training.reader import make_corpus_v1

ENCODER = "components.discourse_parser.model.encoder.name"


def overfit(config, corpus, output, overrides):
    paths = {"paths.train": str(corpus), "paths.dev": str(corpus)}
    fast = {"training.max_epochs": 60, "training.optimizer.learn_rate.rate": 4e-4}
    train(config, output, overrides=paths | fast | overrides)
    return output / "model-best"


def rel_f(nlp, corpus):
    return nlp.evaluate(make_corpus_v1(corpus)(nlp))["discourse_rel_f"]


@pytest.fixture(scope="module")
def docbin(small_corpus):
    path = small_corpus.with_suffix(".spacy")
    write_corpus(spacy.blank("en"), read(small_corpus), path)
    return path


@pytest.fixture(scope="module")
def trained(root, docbin, small_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    encoder = shutil.copytree(small_encoder, folder / "encoder")
    best = overfit(
        root / "configs/default.cfg",
        docbin,
        folder,
        {ENCODER: str(encoder), "components.discourse_parser.device": "cpu"},
    )
    shutil.rmtree(encoder)  # what was saved must need nothing else
    return best


def test_the_last_step_reaches_model_best(trained, docbin):
    nlp = spacy.load(trained)
    assert rel_f(nlp, docbin) == pytest.approx(nlp.meta["performance"]["discourse_rel_f"])
    assert rel_f(nlp, docbin) > 0.9
    assert nlp.get_pipe_config("discourse_parser")["device"] == "auto"


def test_a_trained_pipeline_trains_further_in_python(trained, docbin):
    nlp = spacy.load(trained)
    optimizer = nlp.resume_training()
    assert optimizer.learn_rate == 4e-4
    assert nlp.update(list(make_corpus_v1(docbin)(nlp)), sgd=optimizer)["discourse_parser"] > 0


def test_stock_commands_find_the_same_units(trained, docbin, tmp_path):
    evaluate(str(trained), docbin, tmp_path / "scores.json")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["discourse_rel_f"] == pytest.approx(rel_f(spacy.load(trained), docbin))
    apply(docbin, tmp_path / "out.spacy", str(trained), "text", 8, 1)
    docs = list(read_gold(spacy.blank("en"), tmp_path / "out.spacy"))
    assert len(docs) == 4
    assert all("score" in link for doc in docs for link in doc._.discourse["relations"])


def test_every_config_passes_debug_config(root, docbin, capsys):
    configs = sorted((root / "configs").glob("*.cfg"))
    for config in configs:
        debug_config(config, overrides={"paths.train": str(docbin), "paths.dev": str(docbin)})
    assert capsys.readouterr().out.count("Config is valid") == len(configs)


def test_accurate_trains_with_a_byte_level_tokenizer(root, docbin, tmp_path):
    from transformers import AutoModel, AutoTokenizer

    config = root / "configs/accurate.cfg"
    name = load_config(config)["components"]["discourse_parser"]["model"]["encoder"]["name"]
    AutoModel.from_pretrained(name, num_hidden_layers=1).save_pretrained(tmp_path / "encoder")
    AutoTokenizer.from_pretrained(name).save_pretrained(tmp_path / "encoder")
    overrides = {ENCODER: str(tmp_path / "encoder"), "training.optimizer.learn_rate.rate": 1e-4}
    assert rel_f(spacy.load(overfit(config, docbin, tmp_path, overrides)), docbin) > 0.9


def test_one_transformer_serves_the_parser_and_ner(root, docbin, small_encoder, tmp_path):
    docs = list(read_gold(spacy.blank("en"), docbin))
    for doc in docs:
        doc.ents = [Span(doc, 0, 1, "FIRST")]
    DocBin(docs=docs, store_user_data=True).to_disk(corpus := tmp_path / "both.spacy")
    config = load_config(root / "configs/shared-transformer.cfg")
    config["nlp"]["pipeline"].append("ner")
    config["components"]["ner"] = {
        "factory": "ner",
        "model": {
            "@architectures": "spacy.TransitionBasedParser.v2",
            "state_type": "ner",
            "extra_state_tokens": False,
            "hidden_width": 32,
            "maxout_pieces": 2,
            "use_upper": False,
            "tok2vec": config["components"]["discourse_parser"]["model"]["encoder"],
        },
    }
    config.to_disk(tmp_path / "both.cfg")
    overrides = {"components.transformer.model.name": small_encoder}
    nlp = spacy.load(overfit(tmp_path / "both.cfg", corpus, tmp_path, overrides))
    assert nlp.get_pipe("transformer").listening_components == ["discourse_parser", "ner"]
    assert rel_f(nlp, corpus) > 0.8
    assert [ent.label_ for ent in nlp(docs[0].text).ents] == ["FIRST"]
    texts = ["", "ann: \nbob: [SEP]"]
    assert [len(doc._.discourse.edus) for doc in nlp.pipe(texts)] == [0, 2]
    with pytest.raises(ValueError, match="received no vectors"):
        nlp("ann: hi\nbob: hello", disable=["transformer"])


def test_an_inline_transformer_learns(small_corpus, small_encoder):
    encoder = {
        "@architectures": "spacy-transformers.Tok2VecTransformer.v3",
        "name": small_encoder,
        "get_spans": {"@span_getters": "spacy-transformers.doc_spans.v1"},
        "tokenizer_config": {},
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    config = {"model": {"encoder": encoder, "head_rate_factor": 1.0}}
    nlp, reloaded = spacy.blank("en"), spacy.blank("en")
    nlp.add_pipe("discourse_parser", config=config)
    examples = list(make_corpus_v1(small_corpus)(nlp))
    nlp.initialize(lambda: examples)
    losses = [nlp.update(examples)["discourse_parser"] for _ in range(12)]
    assert losses[-1] < losses[0] / 2
    reloaded.add_pipe("discourse_parser", config=config)
    assert rel_f(reloaded.from_bytes(nlp.to_bytes()), small_corpus) == rel_f(nlp, small_corpus)


def test_fine_tuning_the_ready_model_adds_labels(root, small_corpus, tmp_path):
    corpus = tmp_path / "own.json"
    corpus.write_text(small_corpus.read_text().replace("Acknowledgement", "Nod"))
    overrides = {
        "initialize.components.discourse_parser.from_ready": True,
        "training.max_epochs": 25,
    }
    nlp = spacy.load(overfit(root / "configs/default.cfg", corpus, tmp_path, overrides))
    assert nlp.get_pipe("discourse_parser").labels[16:] == ("Nod",)
    scores = nlp.evaluate(make_corpus_v1(corpus)(nlp))
    assert scores["discourse_rel_per_type"]["Nod"]["f"] > 0.8


def test_training_goes_on_from_a_pipeline_of_the_same_shape(trained, docbin):
    theirs = spacy.load(trained)
    model = theirs.get_pipe_config("discourse_parser")["model"]
    nlp = spacy.blank("en")
    examples = list(make_corpus_v1(docbin)(nlp))
    parser = nlp.add_pipe("discourse_parser", config={"model": model})
    parser.initialize(lambda: examples, from_pipeline=str(trained))
    assert rel_f(nlp, docbin) == rel_f(theirs, docbin)
    other = spacy.blank("en").add_pipe("discourse_parser")
    with pytest.raises(ValueError, match="is not this config's"):
        other.initialize(lambda: examples, from_pipeline=str(trained))


def test_data_without_links_is_refused():
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_parser")
    with pytest.raises(ValueError, match="no discourse links"):
        nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("ann: hi"), {})])
