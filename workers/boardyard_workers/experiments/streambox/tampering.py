# SPDX-License-Identifier: Apache-2.0
"""Short streams in which the control plane misbehaves once, or not at all."""

import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from boardyard_workers.experiments.streambox.benchmarks import seeded_events
from boardyard_workers.experiments.streambox.edge import Edge, Place
from boardyard_workers.experiments.streambox.verifying.verdict import Concern, Verdict, verify
from boardyard_workers.experiments.streambox.workload import Workload

KINDS = ("drop", "repeat", "misroute", "delay")
FRESH_MS, DELAY_MS = 1000, 1500
_WINDOWS, _WINDOW_EVENTS, _BATCH, _WINDOW_MS = 4, 400, 100, 1000
_PER_WINDOW, _PER_BATCH = 3, 12


class Way(NamedTuple):
    concern: Concern
    """What the verifier must find. Any other finding is no detection."""
    chances: int
    """That every such stream offers it, if its pipeline has steps at all."""


WAYS = {
    "drop-batch": Way("correctness", _PER_BATCH),
    "drop-segment": Way("correctness", _PER_BATCH),
    "drop-part": Way("correctness", _PER_WINDOW),
    "drop-result": Way("authenticity", _PER_WINDOW),
    "repeat-batch": Way("refusal", _PER_BATCH),
    "repeat-call": Way("refusal", _PER_WINDOW),
    "repeat-part": Way("refusal", _PER_WINDOW),
    "repeat-result": Way("authenticity", _PER_WINDOW),
    "misroute-window": Way("correctness", _PER_BATCH),
    "misroute-step": Way("correctness", _PER_WINDOW),
    "misroute-argument": Way("correctness", _PER_BATCH),
    "misroute-early": Way("correctness", _PER_WINDOW),
    "delay-ingress": Way("freshness", _PER_BATCH),
    "delay-work": Way("freshness", _PER_WINDOW),
    "delay-result": Way("freshness", _PER_WINDOW),
}


class Trial(NamedTuple):
    way: str
    was_struck: bool
    verdict: Verdict

    @property
    def is_detected(self) -> bool:
        return any(each.concern == WAYS[self.way].concern for each in self.verdict.findings)


def shortened(workload: Workload, seed: int) -> Workload:
    """The same pipeline on a few seeded events."""
    generator = np.random.default_rng(seed)

    def fields(_: np.random.Generator, count: int) -> list[np.ndarray]:
        return list(generator.integers(0, 100, (workload.fields - 1, count)))

    streams = [
        seeded_events(fields, generator, _WINDOWS, _WINDOW_EVENTS, _WINDOW_MS)
        for _ in workload.streams
    ]
    return replace(workload, streams=streams, window_ms=_WINDOW_MS, lateness_ms=25, batch=_BATCH)


def ways_of(kind: str, count: int, chooser: random.Random) -> list[str]:
    """Each in turn, from a random one."""
    ways = [way for way in WAYS if way.startswith(kind)]
    first = chooser.randrange(len(ways))
    return [ways[(first + n) % len(ways)] for n in range(count)]


def try_way(edge: Edge, place: Place, way: str, chooser: random.Random) -> Trial:
    """The way `none` is the control."""
    spared = chooser.randrange(WAYS[way].chances) if way in WAYS else 0
    outcome = edge.run(place, "secure", sabotage=way, sabotage_at=spared, sabotage_ms=DELAY_MS)
    verdict = verify(outcome.messages(), edge.workload.plan, FRESH_MS)
    return Trial(way, outcome.was_sabotaged, verdict)
