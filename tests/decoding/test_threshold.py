import networkx
import numpy as np
import pytest

from spacy_discourse.decoding.threshold import make_threshold_decoder_v1
from spacy_discourse.pairs import PairScores


def decode(links, root):
    head, child = np.array(list(links)).T
    link = np.array(list(links.values()), np.float32)
    scores = PairScores(head, child, link, 0 * head, link, np.array(root), np.zeros(len(root), int))
    chosen = make_threshold_decoder_v1()(scores)
    return {(int(head[i]), int(child[i])) for i in chosen}


def test_several_parents_a_fallback_and_a_root():
    links = {(0, 1): 0.1, (0, 2): 0.6, (1, 2): 0.5, (2, 3): 0.3}
    assert decode(links, [1, 0.2, 0, 0.7]) == {(0, 1), (0, 2), (1, 2)}


def test_the_weaker_link_of_a_cycle_goes_and_its_child_finds_another_parent():
    links = {(0, 1): 0.1, (0, 2): 0.2, (1, 2): 0.5, (2, 1): 0.9}
    assert decode(links, [1, 0, 0]) == {(2, 1), (0, 2)}


@pytest.mark.parametrize("seed", range(30))
def test_random_scores_give_no_cycle(seed):
    rng = np.random.default_rng(seed)
    pairs = [(h, c) for c in range(12) for h in range(min(c + 4, 12)) if h != c]
    links = dict(zip(pairs, rng.random(len(pairs)) ** rng.integers(1, 12), strict=True))
    chosen = decode(links, rng.random(12))
    assert chosen
    assert networkx.is_directed_acyclic_graph(networkx.DiGraph(chosen))


@pytest.mark.parametrize("seed", range(30))
def test_a_link_is_dropped_only_if_likelier_ones_lead_back_to_its_head(seed, random_scores):
    scores = random_scores(seed, 40, new_turn=0, kept=0.4)
    graph = networkx.empty_graph(40, networkx.DiGraph)
    for pair in np.argsort(-scores.link):
        head, child = scores.head[pair], scores.child[pair]
        if scores.link[pair] > 0.35 and not networkx.has_path(graph, child, head):
            graph.add_edge(head, child)
    chosen = scores.select(make_threshold_decoder_v1(0.35, root_threshold=0)(scores))
    assert set(zip(chosen.head, chosen.child, strict=True)) == set(graph.edges)
