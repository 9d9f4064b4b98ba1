"""Adversarial training (Miyato et al. 2017): each batch is learnt again, made a little harder."""

from collections.abc import Iterator

from torch import Tensor, nn


def plain_then_nudged(embeddings: nn.Module, size: float) -> Iterator[float]:
    """The shares of two passes over one batch. The caller backpropagates each before the next.

    In the second, the embeddings of the pieces are nudged in the direction that most raises the
    loss, on average by `size` times their own length.
    """
    watched: list[Tensor] = []

    def watch(layer: nn.Module, ids: object, vectors: Tensor) -> Tensor:
        watched.append(vectors.detach().requires_grad_())
        return watched[0].clone()  # an encoder may add to it in place

    with embeddings.register_forward_hook(watch):
        yield 0.5
    (vectors,) = watched
    assert vectors.grad is not None
    typical = vectors.grad.square().sum(-1, keepdim=True).mean(1, keepdim=True).sqrt()
    nudge = vectors.grad / (typical + 1e-12) * (size * vectors.detach().norm(dim=-1).mean())
    with embeddings.register_forward_hook(lambda layer, ids, vectors: vectors + nudge):
        yield 0.5
