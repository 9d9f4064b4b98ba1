from dataclasses import replace

import numpy as np
import pytest

from spacy_discourse.decoding.label_aware import make_label_aware_decoder_v1
from spacy_discourse.decoding.threshold import make_threshold_decoder_v1
from spacy_discourse.pairs import PairScores


def parents(link, label_score):
    """Of the third unit, whose two candidates have these probabilities."""
    head, child, zeros = np.array([0, 1]), np.array([2, 2]), np.zeros(3, int)
    scores = PairScores(head, child, np.array(link), 0 * head, np.array(label_score), zeros, zeros)
    return head[make_label_aware_decoder_v1()(scores)].tolist()


def test_a_second_parent_is_kept_only_if_its_label_is_sure():
    assert parents(link=[0.35, 0.9], label_score=[0.9, 0.9]) == [0, 1]
    assert parents(link=[0.35, 0.9], label_score=[0.3, 0.9]) == [1]


def test_a_unit_with_only_doubtful_links_takes_the_one_likeliest_to_be_all_right():
    assert parents(link=[0.2, 0.28], label_score=[0.9, 0.2]) == [0]


def test_a_stated_reply_outlasts_a_cycle_however_doubtful_its_label(written_scores):
    scores = written_scores({(0, 1): 1.0, (1, 0): 0.9}, root=[0, 0], turn=[0, 0])
    scores = replace(scores, label_score=np.array([0.2, 1.0]))
    assert make_label_aware_decoder_v1()(scores).tolist() == [0]


@pytest.mark.parametrize("seed", range(10))
def test_with_no_weight_on_labels_it_is_the_threshold_decoder(seed, random_scores):
    scores = random_scores(seed, 30)
    chosen = make_label_aware_decoder_v1(0.4, label_weight=0)(scores)
    assert chosen.tolist() == make_threshold_decoder_v1(0.4)(scores).tolist()


def test_a_weight_that_is_no_share_is_refused():
    with pytest.raises(ValueError, match="label_weight"):
        make_label_aware_decoder_v1(label_weight=80)
