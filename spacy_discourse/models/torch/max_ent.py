"""A maximum-entropy model of links and labels, after Afantenos et al. (2015)."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..conversation import Conversation
from ..readings import N_FACTS, NOBODY, POSITION, SPEAKER, TURN
from .features import N_PAIR_FEATURES, pair_features
from .network import Assets
from .pair_batch import PairBatch, read_words
from .pair_network import PairNetwork

_MIN_COUNT = 5
_CUES = {
    "question": "?",
    "exclamation": "! !!",
    "pause": "... .. ,",
    "emoticon": ":) :( :d :p ;) :-) :-( :/ xd lol haha hehe",
    "wh": "who what when where why how which",
    "anyone": "any anyone anybody someone somebody",
    "yes": "yes yeah yep yup sure",
    "no": "no nope not n't nt none nah sorry",
    "receipt": "ok okay k kk oh ah thanks thank thx ty cheers",
    "addition": "and also too either neither",
    "contrast": "but though however",
    "cause": "because cause since so then",
    "condition": "if unless or",
    "modal": "can could would will 'll should",
    "speaker": "i me my we",
    "addressee": "you u your",
    "pointer": "it that this",
    "number": "<number>",
}
_CUE_OF = {word: cue for cue, words in _CUES.items() for word in words.split()}
_N_KINDS = 6


class MaxEnt(PairNetwork):
    """A logit is a sum of weights: for the pair's position and speakers, for each trait of either
    unit given the kind of pair, and for each cue of the head together with each cue of the child.
    """

    def initialize(self, inputs: Sequence[Conversation], n_labels: int) -> None:
        counts = Counter(trait for c in inputs for unit in read_words(c) for trait in _traits(unit))
        traits = [trait for trait, count in counts.most_common() if count >= _MIN_COUNT]
        self.build({"traits": traits, "n_labels": n_labels})

    def build(self, assets: Assets) -> None:
        self.assets = assets
        self.trait_ids = {trait: i for i, trait in enumerate(assets["traits"], start=1)}
        n_outputs = 1 + assets["n_labels"]  # the link, then the labels
        # Row 0 is for traits too rare to have their own. Each row has a head and a child side.
        self.of_trait = nn.Parameter(torch.zeros(1 + len(self.trait_ids), 2, _N_KINDS, n_outputs))
        self.of_pair = nn.Parameter(torch.zeros(N_PAIR_FEATURES + len(_CUES) ** 2, n_outputs))

    def forward(self, batch: PairBatch, labelled: Tensor) -> tuple[Tensor, Tensor]:
        traits = [_traits(words) for words in batch.words] + [[]]  # the root has none
        ids = [self.trait_ids.get(trait, 0) for trait in chain.from_iterable(traits)]
        starts = [0, *accumulate(map(len, traits[:-1]))]
        sides = F.embedding_bag(
            torch.tensor(ids, device=self.device),
            self.of_trait.flatten(1),
            torch.tensor(starts, device=self.device),
            mode="sum",
        ).unflatten(1, self.of_trait.shape[1:])
        cues = torch.tensor([[cue in unit for cue in _CUES] for unit in traits], device=self.device)
        cue_pairs = cues[batch.head, :, None] & cues[batch.child, None, :]
        features = torch.cat([_placement(batch), cue_pairs.flatten(1)], dim=1)
        kind = _kinds(batch)
        logits = features @ self.of_pair + sides[batch.head, 0, kind] + sides[batch.child, 1, kind]
        return logits[:, 0], logits[labelled, 1:]


def _traits(words: Sequence[str]) -> list[str]:
    cues = sorted({_CUE_OF[word] for word in words if word in _CUE_OF})
    ends = [f"first={words[0]}", f"last={words[-1]}"] if words else []
    return [f"length={len(words).bit_length()}", *ends, *cues]


def _kinds(batch: PairBatch) -> Tensor:
    """0: root; 1: backward; then adjacent or not, by the same speaker or not."""
    forward = 2 + 2 * batch.same_speaker + (batch.distance > 1)
    return torch.where(batch.distance > 0, forward, (batch.distance < 0).long())


def _placement(batch: PairBatch) -> Tensor:
    """Distance in units and turns, speakers, and who spoke in between: (pairs, N_PAIR_FEATURES)."""
    speaker = pad_sequence(list(batch.speaker.split(batch.lengths)), True, NOBODY - 1)
    facts = speaker.new_full((*speaker.shape, N_FACTS), NOBODY)
    facts[..., POSITION] = torch.arange(speaker.size(1), device=speaker.device)
    facts[..., SPEAKER] = speaker
    facts[..., TURN] = (speaker.diff(prepend=speaker[:, :1]) != 0).cumsum(-1)
    position = batch.position[batch.child]
    return pair_features(facts)[batch.excerpt[batch.child], position, position - batch.distance]
