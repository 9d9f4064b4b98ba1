"""The machine's peak in matrix products, and the operations that a system cannot do without."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from spacy_discourse import Dialogue

from .inputs import load, paired, parse
from .measure import seconds

_SIDES = (512, 1024, 2048)


def has_bfloat16() -> bool:
    import torch

    from spacy_discourse.models.torch.precision import half_type

    return half_type(torch.device("cpu"), training=True) is not None


def peaks(passes: int) -> dict[str, float]:
    """Operations a second, by precision: the best of square products of several sizes."""
    best = dict.fromkeys(("float32", "bfloat16", "int8"), 0.0)
    for name in best:
        for side in _SIDES:
            product = _int8_product(side) if name == "int8" else _float_product(side, name)
            fastest = min(seconds(product) for _ in range(passes))
            best[name] = max(best[name], 2 * side**3 / fastest)
            if fastest > 0.1:  # the processor only emulates this precision
                break
    return best


def _float_product(side: int, precision: str) -> Callable[[], object]:
    import torch

    a, b = torch.randn(2, side, side, dtype=getattr(torch, precision))
    return partial(torch.mm, a, b.T)


def _int8_product(side: int) -> Callable[[], object]:
    """Through ONNX Runtime, which is what the int8 models run on."""
    import onnx
    import onnxruntime

    model = onnx.parser.parse_model(
        '<ir_version: 10, opset_import: ["": 21]> '
        "product (uint8[N, N] a) => (int32[N, N] c) { c = MatMulInteger(a, b) }"
    )
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones((side, side), "i1"), "b"))
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return partial(session.run, None, {"a": np.ones((side, side), "u1")})


def useful_operations(name: str, model: Mapping[str, Any], dialogues: Sequence[Dialogue]) -> float:
    """`model` is the config of the pipeline's model."""
    if name == "deep-sequential":
        return _counted_by_torch(name, dialogues)
    from transformers import AutoConfig, AutoTokenizer

    encoder = model.get("encoder", model)
    tokenizer = AutoTokenizer.from_pretrained(encoder["name"])
    pieces = 0
    for dialogue in dialogues:
        lines = [f"{u['speaker'] if name == 'bertline' else 'A'}: {u['text']}" for u in dialogue]
        lengths = list(map(len, tokenizer(lines, add_special_tokens=False)["input_ids"]))
        if name == "bertline":
            labelled = [lengths[link["x"]] + lengths[link["y"]] for link in dialogue.relations]
            specials = tokenizer.num_special_tokens_to_add(pair=True)
            lengths = [length + specials for length in (*paired(lengths), *labelled)]
        pieces += sum(lengths)
    bert = AutoConfig.from_pretrained(encoder["name"])
    layer = 4 * bert.hidden_size**2 + 2 * bert.hidden_size * bert.intermediate_size
    return 2 * layer * (encoder.get("depth") or bert.num_hidden_layers) * pieces


def _counted_by_torch(name: str, dialogues: Sequence[Dialogue]) -> float:
    from torch.utils.flop_counter import FlopCounterMode

    nlp = load(name, "float32")
    with FlopCounterMode(display=False) as counter:
        parse(nlp, dialogues)
    return counter.get_total_flops()
