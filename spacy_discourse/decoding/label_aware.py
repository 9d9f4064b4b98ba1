"""The default decoder: a link whose label is in doubt has to be likelier to be kept."""

from dataclasses import replace
from functools import partial

from spacy.util import registry

from ..pairs import Decoder, Ints, PairScores
from .threshold import make_threshold_decoder_v1


@registry.misc("spacy_discourse.LabelAwareDecoder.v1")
def make_label_aware_decoder_v1(
    threshold: float = 0.3, root_threshold: float = 0.5, label_weight: float = 0.5
) -> Decoder:
    """`ThresholdDecoder.v1`, on a mean of two probabilities: that the link exists, and that it
    exists with its best label. `label_weight` is the share of the second.
    """
    if not 0 <= label_weight <= 1:
        raise ValueError("The decoder's label_weight is a share, from 0 to 1.")
    choose = make_threshold_decoder_v1(threshold, root_threshold)
    return partial(decode, choose=choose, label_weight=label_weight)


def decode(scores: PairScores, *, choose: Decoder, label_weight: float) -> Ints:
    trust = 1 - label_weight + label_weight * scores.label_score
    trust[scores.stated()] = 1
    return choose(replace(scores, link=scores.link * trust))
