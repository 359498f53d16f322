# SPDX-License-Identifier: Apache-2.0
"""The views that a run keeps: its plan, one inference's timeline, and what preparation found."""

from collections.abc import Iterator, Sequence

from boardyard_schemas.results import (
    GridCell,
    GridView,
    LanesView,
    Moment,
    Span,
    SpanLane,
)
from boardyard_schemas.units import counted
from boardyard_workers.experiments import Origin, Quantity, TableView
from boardyard_workers.experiments.sti.params import StiParams
from boardyard_workers.experiments.sti.reports import Inference, Info, Plan

_FEWEST_BITS, _MOST_QUANTISED_BITS = 2, 6


def describe_flash(flash_mb_s: float | None) -> str:
    return f"flash paced to {flash_mb_s:g} MB/s" if flash_mb_s else "storage not paced"


def describe_plan(chosen: Plan, params: StiParams) -> str:
    forecast = f"{chosen.depth}x{chosen.width}, modelled to take {chosen.predicted_ms:.4g} ms"
    text = f"{forecast}; {describe_flash(params.flash_mb_s)}"
    if chosen.meets_deadline:
        return text
    return f"No plan meets {params.deadline_ms:g} ms. The quickest is {text}"


def _numbers(count: int) -> tuple[str, ...]:
    return tuple(str(number + 1) for number in range(count))


def _shard_grid(info: Info, **fields: object) -> GridView:
    frame = {"row_label": "Layer", "column_label": "Shard"}
    sides = {"rows": _numbers(info.layers), "columns": _numbers(info.heads)}
    return GridView.model_validate(frame | sides | fields)


def plan(chosen: Plan, info: Info, params: StiParams, origin: Origin) -> GridView:
    """The submodel, within the outline of the whole."""

    def cell(layer: int, shard: int) -> GridCell | None:
        if layer >= chosen.depth or shard >= chosen.width:
            return None
        return GridCell(value=chosen.bits[layer][shard], marked=chosen.preloaded[layer][shard])

    return _shard_grid(
        info,
        title="Plan",
        note=describe_plan(chosen, params),
        quantity="Bits",
        origin=origin,
        cells=[[cell(layer, shard) for shard in range(info.heads)] for layer in range(info.layers)],
        shades=(_FEWEST_BITS, max(_MOST_QUANTISED_BITS, *map(max, chosen.bits))),
        log=True,
        mark_label="preloaded",
        empty_label="not run",
    )


def importance(info: Info) -> GridView:
    most = max(map(max, info.importance)) or 1
    return _shard_grid(
        info,
        title="Shard importance",
        note="How much the logits change when one shard has the fewest bits, on training data",
        quantity="Percent of the largest",
        origin=Origin.MEASURED,
        cells=[[GridCell(value=100 * v / most) for v in row] for row in info.importance],
    )


def submodels(info: Info) -> TableView:
    accuracy = {
        (each.width, each.bits, each.depth): Quantity(
            value=100 * each.accuracy, unit="%", origin=Origin.MEASURED
        )
        for each in info.submodels
    }
    depths = range(1, info.layers + 1)
    return TableView(
        title="Submodels",
        note="Accuracy on training data that was held out",
        columns=("Shards", "Bits", *(counted(depth, "layer") for depth in depths)),
        rows=tuple(
            (width, bits, *(accuracy.get((width, bits, depth)) for depth in depths))
            for width, bits in sorted({key[:2] for key in accuracy}, reverse=True)
        ),
    )


def timeline(inferences: Sequence[Inference], params: StiParams, origin: Origin) -> LanesView:
    shown = sorted(inferences, key=lambda each: each.latency_ms)[len(inferences) // 2]
    layers = {f"layer {number}": layer for number, layer in enumerate(shown.layers, 1)}
    reads = {name: layer.io for name, layer in layers.items()} | {"embeddings": shown.embedding.io}
    io = [Span(start=at[0], end=at[1], label=name) for name, at in reads.items() if at and at[1]]
    work = [Span(start=x.compute[0], end=x.compute[1], label=name) for name, x in layers.items()]
    facts = (
        f"{shown.tokens} tokens in {shown.latency_ms:.4g} ms, {shown.stall_ms:.4g} of them stalled"
    )
    return LanesView(
        title="The median inference",
        note=f"{facts}; {describe_flash(params.flash_mb_s)}",
        unit="ms",
        origin=origin,
        lanes=(
            SpanLane(name="IO", spans=tuple(sorted(io, key=lambda span: span.start))),
            SpanLane(name="Compute", spans=tuple(_with_stalls(work, io))),
        ),
        moments=(Moment(at=params.deadline_ms, label="deadline"),),
    )


def _with_stalls(work: Sequence[Span], io: Sequence[Span]) -> Iterator[Span]:
    """A layer stalls for as long as reads that ended before it started kept it waiting."""
    free_at = min((span.start for span in io), default=0.0)
    for span in work:
        awaited = max((read.end for read in io if read.end <= span.start), default=0.0)
        if awaited > free_at:
            yield Span(start=free_at, end=awaited, label="stalled", waiting=True)
        yield span
        free_at = span.end
