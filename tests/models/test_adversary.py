import pytest
import spacy
import torch

from spacy_discourse.training.reader import make_corpus_v1


@pytest.fixture
def learner(small_corpus):
    """The ready parser with no dropout or shuffled letters, so that only the nudge differs."""

    def make(adversary):
        nlp = spacy.blank("en")
        config = {"model": {"encoder": {"adversary": adversary}}, "precision": "float32"}
        parser = nlp.add_pipe("discourse_parser", config=config)
        parser.ensure_weights()
        parser._shim.prepare(training=False)
        return parser._shim.network, parser._training_inputs(make_corpus_v1(small_corpus)(nlp))[:1]

    return make


def losses(network, inputs):
    found = []
    for loss in network.losses(inputs):
        loss.backward()
        found.append(loss.item())
    return found


def test_the_second_pass_is_harder_and_both_weigh_as_much_as_one(learner):
    (whole,) = losses(*learner(0.0))
    plain, nudged = losses(*learner(0.05))
    assert plain == pytest.approx(whole / 2)
    assert nudged > 1.1 * plain


def test_no_nudge_outlasts_its_batch_even_if_training_is_interrupted(learner):
    network, inputs = learner(0.05)
    with torch.no_grad():
        (before,) = network.predict(inputs)
    passes = network.losses(inputs)
    next(passes).backward()
    next(passes)
    passes.close()
    with torch.no_grad():
        (after,) = network.predict(inputs)
    assert after.link.tolist() == before.link.tolist()
