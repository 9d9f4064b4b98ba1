"""Running an exported graph."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import torch

from .weights import Weights, quantise

Arrays = Sequence[np.ndarray]


def has_int8_instructions() -> bool:
    cpu = torch.cpu.get_capabilities()
    return any(cpu.get(name) for name in ("avx512_vnni", "avx_vnni", "dot"))


class Runner:
    """Each input is run alone, on one thread: nothing is padded, the cores share the inputs, and
    no result depends on the batch or on the number of cores.
    """

    def __init__(self, graph: bytes, weights: Weights) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every shape
        options.log_severity_level = 3
        if not has_int8_instructions():
            # Slower on x86, where sums of products would otherwise overflow. Arm ignores it.
            options.add_session_config_entry("session.x64quantprecision", "1")
        values = {
            name: onnxruntime.OrtValue.ortvalue_from_numpy(weight.numpy())
            for name, weight in quantise(weights).items()
        }
        options.add_external_initializers(list(values), list(values.values()))
        self._session = onnxruntime.InferenceSession(
            graph,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # several times slower than its parts
        )
        self._names = [value.name for value in self._session.get_inputs()]

    def __call__(self, inputs: Sequence[Arrays]) -> Iterator[Arrays]:
        threads = min(torch.get_num_threads(), len(inputs))
        if threads <= 1:
            yield from map(self._run, inputs)
            return
        pool = ThreadPoolExecutor(threads)
        try:
            yield from pool.map(self._run, inputs)
        finally:
            pool.shutdown(cancel_futures=True)

    def _run(self, arrays: Arrays) -> Arrays:
        return self._session.run(None, dict(zip(self._names, arrays, strict=True)))
