import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_discourse.models.readings import NOBODY
from spacy_discourse.models.torch.features import _SIZES, SharedPieces, pair_features


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(NOBODY, 3)), min_size=1, max_size=10))
def test_features_match_their_definitions(units):
    speaker, named = zip(*units, strict=True)
    facts = [[i, who, i, i // 2, name, NOBODY] for i, (who, name) in enumerate(units)]
    features = pair_features(torch.tensor([facts]))[0].split(_SIZES, -1)
    distance, same, _, names, _, _, between, _, _, called, _ = (f.argmax(-1) for f in features)
    for child in range(len(units)):
        for head in range(len(units)):
            inside = slice(min(head, child) + 1, max(head, child))
            alike = speaker[child] == speaker[head]
            assert distance[child, head] == max(child - head + 4, 0)
            assert same[child, head] == alike + (alike and child // 2 == head // 2)
            assert names[child, head] == (named[child] != NOBODY) + (named[child] == speaker[head])
            assert between[child, head] == min(speaker[inside].count(speaker[child]), 4)
            assert called[child, head] == min(named[inside].count(speaker[child]), 3)


def test_a_rare_shared_piece_counts_more_than_a_common_one():
    ids = torch.tensor([[1, 7, 1, 7, 1, 8, 5, 6]])
    member = torch.eye(4).repeat_interleave(2, dim=1)[None]
    rare, common, none = SharedPieces(3)(ids, torch.zeros(1, 8, 3), member)[0, 0, 1:, 0]
    assert rare > common > none == 0
