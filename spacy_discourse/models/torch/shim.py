"""Runs, optimises and serialises a torch network for Thinc."""

import multiprocessing
import os
import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

import safetensors.torch
import srsly
import torch
from thinc.api import Optimizer, Shim

from ..int8.weights import Weights, expand
from .device import choose_device
from .network import Assets, Int8Network, Network, Run
from .optimizer import create_optimizer
from .precision import HalfWeights, half_type


class NetworkShim(Shim):
    """Unlike Thinc's own shim, it needs no CuPy, stores no pickles and uses torch's optimizers."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self.device_setting = "auto"
        self.precision = "auto"
        self._home_process = os.getpid()
        self._half = HalfWeights()
        # Loaded weights wait here until torch layers are needed, which int8 prediction never does.
        self._waiting: Weights | None = None
        self._graph = b""
        self._runner: Run | None = None

    def __getstate__(self) -> bytes:
        """By value. Otherwise torch sends a worker each tensor as a file descriptor of its own,
        and a fork server refuses that many.
        """
        return pickle.dumps({**self.__dict__, "_runner": None})

    def __setstate__(self, state: bytes) -> None:
        self.__dict__.update(pickle.loads(state))

    @property
    def network(self) -> Network:
        return self._model

    @property
    def is_built(self) -> bool:
        return hasattr(self.network, "assets")

    def initialize(self, inputs: Sequence[Any], n_labels: int) -> None:
        self._reset()
        self._waiting, self._graph = None, b""
        self.network.initialize(inputs, n_labels)
        self.network.train()

    def load(self, assets: Assets, weights: Weights, graph: bytes = b"") -> None:
        """The weights may be int8. `graph` is what the method of that name gave."""
        self._reset()
        self._waiting, self._graph = weights, graph
        self.network.assets = assets
        if isinstance(self.network, Int8Network):
            self.network.open(assets)
        else:
            self._build_layers()

    def _build_layers(self) -> None:
        if self._waiting is not None:
            self.limit_worker_threads()
            self.network.build(self.network.assets)
            self.network.load_state_dict(expand(self._waiting))
            self.network.train()
            self._waiting = None

    def resize(self, n_labels: int) -> None:
        self._build_layers()
        self._reset()
        self._graph = b""
        self.network.resize(n_labels)

    def weights(self) -> Weights:
        """The network's state, in full precision on the CPU."""
        if self._waiting is not None:
            return expand(self._waiting)
        state = self.network.state_dict(keep_vars=True)
        return {name: self._half.full(t).detach().cpu().contiguous() for name, t in state.items()}

    def graph(self) -> bytes:
        """The network in ONNX, if it predicts in int8. Exporting takes seconds, so it is saved."""
        if not self._graph and self._predicts_in_int8:
            from ..int8.export import export

            self._build_layers()
            self._graph = export(cast(Int8Network, self.network))
        return self._graph

    @property
    def _predicts_in_int8(self) -> bool:
        network = self.network
        return self.precision == "auto" and isinstance(network, Int8Network) and network.suits_int8

    def _reset(self) -> None:
        """Forget all that refers to the present weights, before they are replaced or moved."""
        self._half.convert(self.network, None)
        self._half, self._optimizer, self._runner = HalfWeights(), None, None

    def limit_worker_threads(self) -> None:
        # Torch's thread pool hangs after a fork, and workers share the cores anyway.
        if os.getpid() != self._home_process and multiprocessing.parent_process():
            torch.set_num_threads(1)

    def prepare(self, *, training: bool) -> torch.device:
        """Moving to the device only now lets a process fork after loading, before it uses CUDA."""
        self.limit_worker_threads()
        self._build_layers()
        device = choose_device(self.device_setting)
        if self.network.device != device:
            self._reset()
            self.network.to(device)
        dtype = half_type(device, training=training) if self.precision == "auto" else None
        if dtype != self._half.dtype and all(p.grad is None for p in self.network.parameters()):
            self._half.convert(self.network, dtype)  # which would lose gradients that still wait
        self._set_mode(training=training)
        return device

    def _set_mode(self, *, training: bool) -> None:
        if self.network.training != training:
            self.network.train(training)

    def _autocast(self, device: torch.device) -> torch.autocast:
        return torch.autocast(device.type, self._half.dtype, enabled=self._half.dtype is not None)

    def predict(self, inputs: Sequence[Any]) -> list[Any]:
        with self.predicting() as run:
            network: Any = self.network
            return network.predict(inputs, run) if run else network.predict(inputs)

    @contextmanager
    def predicting(self) -> Iterator[Run | None]:
        """Inside, the network can predict: through the int8 runner given, or else with torch."""
        if self._predicts_in_int8 and choose_device(self.device_setting).type == "cpu":
            from ..int8.runner import Runner

            self.limit_worker_threads()
            self._runner = self._runner or Runner(self.graph(), self._waiting or self.weights())
            self._set_mode(training=False)  # after `graph`, which may build layers to train
            yield self._runner
        else:
            device = self.prepare(training=False)
            with torch.no_grad(), self._autocast(device):
                yield None

    def accumulate_gradients(self, inputs: Sequence[Any]) -> float:
        device = self.prepare(training=True)
        losses, total = self.network.losses(inputs), 0.0
        while True:
            # Autocast is for the forward pass only.
            with self._autocast(device):
                loss = next(losses, None)
            if loss is None:
                return total
            loss.backward()
            total += loss.item()

    def finish_update(self, optimizer: Optimizer) -> None:
        """One step with the settings of Thinc's optimizer, several times faster than its own."""
        parameters = [self._half.full(p) for p in self.network.parameters() if p.grad is not None]
        if not parameters:
            return
        self._half.collect_gradients()
        if self._optimizer is None:
            self._optimizer = create_optimizer(self.network, self._half, optimizer)
        for group in self._optimizer.param_groups:
            group["lr"] = optimizer.learn_rate * group["factor"]
        if optimizer.grad_clip:
            torch.nn.utils.clip_grad_norm_(parameters, optimizer.grad_clip, foreach=True)
        self._optimizer.step()
        self._half.refresh()
        self.network.zero_grad()
        self._runner = None

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device_setting = "cuda" if device_type == "gpu" else "cpu"

    def to_bytes(self) -> bytes:
        if not self.is_built:
            return b""
        weights = safetensors.torch.save(self.weights())
        assets = srsly.json_dumps(self.network.assets)
        return srsly.msgpack_dumps({"assets": assets, "weights": weights, "graph": self.graph()})

    def from_bytes(self, data: bytes) -> NetworkShim:
        if data:
            saved = srsly.msgpack_loads(data)
            weights = safetensors.torch.load(saved["weights"])
            self.load(srsly.json_loads(saved["assets"]), weights, saved["graph"])
        return self
