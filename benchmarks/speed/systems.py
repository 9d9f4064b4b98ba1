"""Each system through `nlp.pipe`, on the same STAC dialogues."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy_discourse import Dialogue, read
from spacy_discourse.models.int8.runner import has_int8_instructions

from .arithmetic import has_bfloat16, peaks, useful_operations
from .inputs import CHAT, STAC, Inputs, count, load, parse, representative
from .measure import isolated, seconds, typical_seconds
from .report import Report, Table, Target, show


class System(NamedTuple):
    title: str
    has_int8: bool = False  # otherwise `auto` is bfloat16, where that is faster than float32
    is_slow: bool = False  # too slow for more than the sample
    target: tuple[float, float] | None = None  # must show and goal, with int8 instructions


SYSTEMS = {
    "ready": System("Ready model", has_int8=True, target=(300, 500)),
    "accurate": System("`accurate.cfg`", has_int8=True, target=(60, 100)),
    "deep-sequential": System("Deep Sequential"),
    "bertline": System("BERTLine", is_slow=True),
}
_HEADER = (
    "System",
    "Units a second",
    "Against float32 BERTLine",
    "Units a second, all of dev",
    "Four lines, ms",
    "Peak MiB",
    "Useful GFLOP a unit",
    "Share of peak",
)


class Timing(NamedTuple):
    sample: float  # units a second
    whole: float | None
    chat: float  # seconds
    model: dict[str, Any]  # its config


def run(inputs: Inputs) -> Report:
    dev, whole = read(STAC / "dev.json"), inputs.stac()
    sample = [dev[i] for i in representative(dev, inputs.sized(150, 5))]
    peak = peaks(inputs.sized(10, 2))
    timings = {
        (name, precision): isolated(
            _time, name, precision, sample, [] if system.is_slow else whole, inputs
        )
        for name, system in SYSTEMS.items()
        for precision in (("auto",) if system.has_int8 or has_bfloat16() else ()) + ("float32",)
    }
    operations = {
        name: useful_operations(name, timings[name, "float32"][0].model, sample) / count(sample)
        for name in SYSTEMS
    }
    baseline = timings["bertline", "float32"][0].sample
    rows, targets = [], []
    for (name, precision), (timing, memory) in timings.items():
        system, ratio, work = SYSTEMS[name], timing.sample / baseline, operations[name]
        best = "int8" if system.has_int8 else "bfloat16"
        numbers = best if precision == "auto" else precision
        title, share = f"{system.title}, {numbers}", work * timing.sample / peak[numbers]
        speeds = (timing.sample, f"{show(ratio)}x", timing.whole, 1000 * timing.chat)
        rows.append((title, *speeds, memory, work / 1e9, f"{share:.0%}"))
        if system.target:
            is_native = precision == "auto" and has_int8_instructions()
            must, goal = (level / (1 if is_native else 2) for level in system.target)
            targets.append(Target(f"{title}, against float32 BERTLine", ratio, must, goal))
    method = (
        f"`nlp.pipe` with the making of the Docs, after loading, each system in its own process. "
        f"The ratios are on one sample of STAC dev ({len(sample)} dialogues, {count(sample)} "
        f"units) that matches the whole in text and pairs a unit, as the median of up to 9 passes. "
        f"All of dev is one pass over {count(whole):,} units. Peak memory includes loading. "
        f"Useful operations are two for each "
        f"weight of the transformer's layers and each word piece: of every unit once, or for "
        f"BERTLine of every candidate pair and once more of every link. Padding, window overlap, "
        f"attention and heads count as waste. Deep Sequential's are the products that torch "
        f"counts. The share is of the best square product measured in the same "
        f"precision, in billions of operations a second: "
        f"{', '.join(f'{show(rate / 1e9)} in {name}' for name, rate in peak.items())}."
    )
    return Report(Table("Systems", method, _HEADER, rows), targets)


def _time(
    name: str, precision: str, sample: Sequence[Dialogue], whole: Sequence[Dialogue], inputs: Inputs
) -> Timing:
    nlp = load(name, precision)
    nlp(CHAT)  # the first call loads or converts the weights
    chat = typical_seconds(lambda: nlp(CHAT), passes=inputs.sized(50, 2), limit=1)
    some = typical_seconds(lambda: parse(nlp, sample), passes=inputs.sized(9), limit=8)
    rate = count(whole) / seconds(lambda: parse(nlp, whole)) if whole else None
    model = nlp.config.interpolate()["components"]["discourse_parser"]["model"]
    return Timing(count(sample) / some, rate, chat, model)
