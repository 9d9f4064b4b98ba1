import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import spacy
from spacy.training import Example

from spacy_discourse import Dialogue, InputError
from spacy_discourse.docs import gold_doc
from spacy_discourse.evaluation.bootstrap import (
    METRICS,
    Estimate,
    count_dialogues,
    interval,
    intervals,
    paired_bootstrap,
)
from spacy_discourse.evaluation.scorer import Counts, score_graphs


def corpus(n):
    units = [{"speaker": "ann", "text": f"line {i}"} for i in range(8)]
    chain = [{"x": i, "y": i + 1, "type": "Result"} for i in range(7)]
    return [Dialogue(i, units[: 3 + i % 6], chain[: 2 + i % 6], True) for i in range(n)]


def system(gold, skill, seed):
    rng = random.Random(seed)

    def guess(link):
        x = link["x"] if rng.random() < skill else 0
        return {**link, "x": x, "type": link["type"] if rng.random() < skill else "Comment"}

    return [
        replace(d, relations=[guess(link) for link in d.relations if rng.random() < 0.9])
        for d in gold
    ]


def counts(n, skill, seed):
    gold = corpus(n)
    return count_dialogues(gold, system(gold, skill, seed))


def test_scores_are_the_scorers_and_lie_inside_their_intervals():
    nlp, gold = spacy.blank("en"), corpus(20)
    predicted = system(gold, 0.6, 0)
    scores = score_graphs(
        Example(gold_doc(nlp, p), gold_doc(nlp, g)) for p, g in zip(predicted, gold, strict=True)
    )
    found = intervals(count_dialogues(gold, predicted))
    for metric in METRICS:
        assert found[metric].value == pytest.approx(scores[f"discourse_{metric}"])
        assert found[metric].low < found[metric].value < found[metric].high


def test_a_system_does_not_differ_from_itself():
    a = counts(20, 0.6, 0)
    for result in paired_bootstrap(a, a).values():
        assert (result.difference, result.p) == (Estimate(0, 0, 0), 1)


def test_a_better_system_is_found_in_either_order():
    a, b = counts(60, 0.9, 0), counts(60, 0.3, 1)
    forward, backward = (paired_bootstrap(*pair, samples=999) for pair in ((a, b), (b, a)))
    for metric in METRICS:
        assert forward[metric].difference.low > 0 > backward[metric].difference.high
        assert forward[metric].p == backward[metric].p == 2 / 1000
        assert forward[metric].a == intervals(a, samples=999)[metric]


def test_the_seed_decides_the_samples():
    a, b = counts(20, 0.6, 0), counts(20, 0.6, 1)
    assert paired_bootstrap(a, b) == paired_bootstrap(a, b) != paired_bootstrap(a, b, seed=1)


def test_p_agrees_with_listing_every_possible_sample():
    a, b = counts(5, 0.7, 2), counts(5, 0.6, 3)
    samples = np.array(list(product(range(5), repeat=5)))
    gaps = np.subtract(*(np.divide(*side[samples, 0].sum(axis=1).T) for side in (a, b)))
    exact = 2 * min((gaps <= 0).mean(), (gaps >= 0).mean())
    assert 0.05 < exact < 0.95
    assert paired_bootstrap(a, b, samples=250_000)["link_f"].p == pytest.approx(exact, abs=0.01)


def test_equal_systems_seldom_differ():
    runs = [(counts(40, 0.6, seed), counts(40, 0.6, 1000 + seed)) for seed in range(60)]
    assert sum(paired_bootstrap(*run, samples=500)["link_f"].p < 0.05 for run in runs) <= 8


def test_one_dialogue_is_too_few():
    with pytest.raises(InputError, match="at least 2 dialogues"):
        intervals(counts(1, 0.6, 0))


def test_several_labels_on_a_link_are_refused_unless_gold_has_them():
    gold = corpus(2)
    extra = {"x": 0, "y": 1, "type": "Comment"}
    hedged = [replace(d, relations=[*d.relations, extra]) for d in gold]
    with pytest.raises(InputError, match="from 0 to 1 has several labels"):
        count_dialogues(gold, hedged)
    assert intervals(count_dialogues(hedged, hedged))["rel_f"].value == 1


def test_any_counts_get_the_same_interval():
    links = counts(20, 0.6, 0)
    same = [Counts(right=int(twice) // 2, gold=int(both)) for twice, both in links[:, 0]]
    assert interval(same) == intervals(links)["link_f"]
