"""What the components share: ready weights that load on first use, and the training step."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

Device = Literal["auto", "cpu", "cuda"]
Precision = Literal["auto", "float32"]


class ReadyPipe(TrainablePipe):
    """The factory also runs under `spacy.load` and `spacy train`, so it cannot load the ready
    weights. They load when first needed, unless `initialize` or `from_disk` came first.
    """

    ready_name: str

    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, device: Device, precision: Precision
    ) -> None:
        # Only what training decides goes in `cfg`: loading overwrites it, overrides included.
        super().__init__(vocab, model, name, labels=[])
        self._shim.device_setting = device
        self._shim.precision = precision

    def use_device(self, device: Device) -> None:
        """Change the `device` setting. Fails at once if there is no such device."""
        from ..models.torch.device import choose_device

        choose_device(device)
        self._shim.device_setting = device

    def report_progress(self, callback: Callable[[int], object] | None) -> None:
        """Have `callback` told of the units done while a long Doc is still being processed."""
        self._shim.network.on_progress = callback

    @property
    def _shim(self) -> Any:
        return self.model.shims[0]

    def ensure_weights(self) -> None:
        if not self._shim.is_built:
            self._load_ready_weights()

    def _load_ready_weights(self) -> None:
        from ..models.torch import ready

        self.cfg["labels"] = ready.load(self.model, self.ready_name)

    @property
    def _awaits_ready_weights(self) -> bool:
        from ..models.torch import ready

        return not self._shim.is_built and ready.fits(self.model, self.ready_name)

    def _training_inputs(self, examples: Iterable[Example]) -> Sequence[Any]:
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        if not any(len(example.predicted) for example in examples):
            return losses
        self.ensure_weights()
        set_dropout_rate(self.model, drop)
        loss, backprop = self.model.begin_update(self._training_inputs(examples))
        backprop(None)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        if self._awaits_ready_weights:
            self._load_ready_weights()
        return super().to_bytes(exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if self._awaits_ready_weights:
            self._load_ready_weights()
        super().to_disk(path, exclude=exclude)


def read_examples(get_examples: Callable[[], Iterable[Example]], method: str) -> list[Example]:
    """With spaCy's checks, which on their own would read the corpus a second time."""
    get_once = cache(lambda: list(get_examples())) if callable(get_examples) else get_examples
    validate_get_examples(get_once, method)
    return list(get_once())


def is_placeholder(examples: Sequence[Example]) -> bool:
    """Whether these are what spaCy makes up when `nlp.initialize()` is given no data."""
    return [example.text.split() for example in examples] == [["x", "y", "z"]]
