# SPDX-License-Identifier: Apache-2.0
"""Lines traces up on a marker, and takes the differences of their energy."""

from collections.abc import Sequence
from dataclasses import dataclass

from boardyard_schemas.problems import BadInputError, suggest
from boardyard_schemas.traces.catalog import Anchor, Difference, PhaseDifferences
from boardyard_schemas.traces.doubts import incomplete
from boardyard_schemas.traces.figures import Measurement
from boardyard_schemas.traces.gauge import Gauge
from boardyard_schemas.traces.models import MarkerKind


@dataclass(frozen=True)
class Zero:
    time_ns: int
    uncertainty_ns: int | None


class Comparison:
    """Gauges by the ids of their traces. The first is the baseline."""

    def __init__(self, gauges: dict[int, Gauge], anchor: Anchor | None) -> None:
        self._gauges = gauges
        self.anchor = anchor
        self.zeros = {key: _zero(key, gauge, anchor) for key, gauge in gauges.items()}

    def anchors(self) -> list[str]:
        return _shared([list(_moments(gauge)) for gauge in self._gauges.values()])

    def extent(self, key: int) -> tuple[int, int]:
        """A trace's start and end, counted from its zero."""
        info, zero_ns = self._gauges[key].info, self.zeros[key].time_ns
        return (info.start_ns or 0) - zero_ns, (info.end_ns or 0) - zero_ns

    def over(self, start_ns: int, end_ns: int) -> list[Difference]:
        """For a range that is counted from each trace's zero."""
        return _differences(
            {
                key: self._gauges[key].range(
                    start_ns + zero.time_ns, end_ns + zero.time_ns, zero.uncertainty_ns
                )
                for key, zero in self.zeros.items()
            }
        )

    def phases(self) -> list[PhaseDifferences]:
        gauges = self._gauges
        return [
            PhaseDifferences(
                name=name, traces=_differences({key: gauges[key].named(name) for key in gauges})
            )
            for name in _shared([list(gauge.ended_phases) for gauge in gauges.values()])
        ]

    def warnings(self) -> list[str]:
        headers = [gauge.info.header for gauge in self._gauges.values()]
        found = []
        if len(origins := {header.origin for header in headers}) > 1:
            found.append(f"These traces differ in origin: {', '.join(sorted(origins))}.")
        if (
            len({frozenset(h.rails if h.total_rail is None else [h.total_rail]) for h in headers})
            > 1
        ):
            found.append("These traces' totals are made of different rails.")
        return found


def _moments(gauge: Gauge) -> dict[str, list[Zero]]:
    moments: dict[str, list[Zero]] = {}
    for marker in gauge.info.markers:
        if marker.kind is not MarkerKind.END:
            moments.setdefault(marker.name, []).append(Zero(marker.time_ns, marker.uncertainty_ns))
    return moments


def _zero(key: int, gauge: Gauge, anchor: Anchor | None) -> Zero:
    if anchor is None:
        return Zero(gauge.info.start_ns or 0, None)
    moments = _moments(gauge)
    if anchor.name not in moments:
        message = f"Trace {key} has no marker named {anchor.name!r}."
        raise BadInputError.at(("marker",), message, suggest(anchor.name, moments))
    if anchor.occurrence > (count := len(moments[anchor.name])):
        message = f"Trace {key} has no occurrence {anchor.occurrence} of {anchor.name!r}."
        raise BadInputError.at(("occurrence",), message, f"Give a number up to {count}.")
    return moments[anchor.name][anchor.occurrence - 1]


def _shared(names: Sequence[list[str]]) -> list[str]:
    common = set(names[0]).intersection(*names[1:])
    return [name for name in names[0] if name in common]


def _differences(found: dict[int, Measurement]) -> list[Difference]:
    (base_key, base), *others = found.items()
    differences = [
        Difference(trace_id=base_key, measurement=base, energy_j=None, percent=None, refusal=None)
    ]
    for key, other in others:
        refusal = _unfit(base_key, base) or _unfit(key, other)
        energy_j = percent = None
        if not refusal and base.total.energy_j is not None and other.total.energy_j is not None:
            energy_j = other.total.energy_j - base.total.energy_j
            percent = 100 * energy_j / base.total.energy_j if base.total.energy_j > 0 else None
        differences.append(
            Difference(
                trace_id=key, measurement=other, energy_j=energy_j, percent=percent, refusal=refusal
            )
        )
    return differences


def _unfit(key: int, found: Measurement) -> str | None:
    """Time that one trace lacks would pass for energy that it saved."""
    if reason := found.refusal or incomplete(found):
        return f"Trace {key}: {reason}"
    return f"Trace {key} does not tell the board's power." if found.total.energy_j is None else None
