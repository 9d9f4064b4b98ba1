"""A network's `forward_one` as an ONNX graph.

The graph names its weights and does not hold them, so it is small and outlasts training.
"""

import logging
import warnings
from copy import deepcopy
from typing import Any

import onnx
import torch
from onnxscript.optimizer import optimize
from torch import Tensor, nn

from ..torch.network import Int8Network
from ..torch.pretrained import Pretrained
from .weights import is_worth_quantising

_OPSET = 23


def export(network: Int8Network) -> bytes:
    twin = _with_int8_layers(network)
    example = network.example()
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program: Any = torch.onnx.export(
            twin,
            example,
            dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}] * len(example),
            opset_version=_OPSET,
            optimize=False,  # which would fold the weights into the graph
            verbose=False,
        )
    graph, names = program.model.graph, set(twin.state_dict())
    named = [value for name, value in graph.initializers.items() if name in names]
    for value in named:
        del graph.initializers[value.name]
        value.const_value = None
        graph.inputs.append(value)
    model = optimize(program.model_proto)
    _make_external(model.graph, names)
    return model.SerializeToString()


def _make_external(graph: onnx.GraphProto, names: set[str]) -> None:
    """Turn the inputs with these names into weights whose values the runtime is handed."""
    for value in [value for value in graph.input if value.name in names]:
        graph.input.remove(value)
        kind = value.type.tensor_type
        weight = graph.initializer.add(
            name=value.name,
            data_type=kind.elem_type,
            dims=[dim.dim_value for dim in kind.shape.dim],
            data_location=onnx.TensorProto.EXTERNAL,
        )
        weight.external_data.add(key="location", value="weights")
    # The exporter notes where each node came from, with this machine's paths.
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        part.ClearField("metadata_props")


def _with_int8_layers(network: Int8Network) -> nn.Module:
    """A copy with the shapes that `quantise` gives. Its values do not matter."""
    blanks: dict[int, Any] = {
        id(weight): nn.Parameter(torch.empty(weight.shape)) for weight in network.parameters()
    }
    twin = deepcopy(network, blanks | {id(network.on_progress): None}).cpu().eval()
    for module in list(twin.modules()):
        for name, layer in module.named_children():
            if isinstance(layer, nn.Linear | nn.Embedding) and is_worth_quantising(layer.weight):
                int8 = _Int8Linear if isinstance(layer, nn.Linear) else _Int8Embedding
                setattr(module, name, int8(layer))
        if isinstance(module, Pretrained):
            module.choose_attention(fused=True)
    twin.forward = twin.forward_one
    return twin


class _Int8Layer(nn.Module):
    def __init__(self, layer: nn.Linear | nn.Embedding) -> None:
        super().__init__()
        self.weight = nn.Buffer(torch.empty(layer.weight.shape, dtype=torch.int8))
        self.weight_scale = nn.Buffer(torch.empty(len(layer.weight)))
        self.bias = getattr(layer, "bias", None)


class _Int8Linear(_Int8Layer):
    def forward(self, inputs: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs, self.weight.T, self.weight_scale, None, self.bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.weight)),
            version=1,
        )


class _Int8Embedding(_Int8Layer):
    def forward(self, ids: Tensor) -> Tensor:
        scale = nn.functional.embedding(ids, self.weight_scale[:, None])
        return nn.functional.embedding(ids, self.weight).float() * scale
