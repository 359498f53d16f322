# SPDX-License-Identifier: Apache-2.0
"""The paper's six benchmarks. Their events are seeded, in the shape of the paper's data sets."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardyard_workers.experiments.streambox.operators import Operator
from boardyard_workers.experiments.streambox.wire import LEAST_VALUE, MOST_VALUE, Events

BenchmarkName = Literal["topk", "distinct", "join", "winsum", "filter", "power"]
DISORDER = 0.02
"""Events come up to this share of a window out of order."""

Fields = Callable[[np.random.Generator, int], Sequence[NDArray[np.integer]]]
"""The keys, the values and perhaps the subkeys of so many events."""

_TAXIS, _SENSORS, _HOUSES, _PLUGS = 11_000, 54, 40, 2_125


def _any(random: np.random.Generator, count: int) -> NDArray[np.integer]:
    return random.integers(LEAST_VALUE, MOST_VALUE, count, np.int32, endpoint=True)


def _keyed(keys: int) -> Fields:
    return lambda random, count: (random.integers(0, keys, count, np.int32), _any(random, count))


def _trips(random: np.random.Generator, count: int) -> Sequence[NDArray[np.integer]]:
    """Some taxis are seldom out, so windows differ in how many they see."""
    taxis = _any(random, _TAXIS)[(_TAXIS * (1 - random.random(count) ** 0.4)).astype(np.int32) - 1]
    return taxis, random.integers(60, 3600, count, np.int32)


def _temperatures(random: np.random.Generator, count: int) -> Sequence[NDArray[np.integer]]:
    sensors = random.integers(0, _SENSORS, count, np.int32)
    return sensors, random.integers(1500, 3000, count, np.int32)


def _loads(random: np.random.Generator, count: int) -> Sequence[NDArray[np.integer]]:
    house_of, usual = random.integers(0, _HOUSES, _PLUGS), random.lognormal(10, 1, _PLUGS)
    plugs = random.integers(0, _PLUGS, count, np.int32)
    return house_of[plugs], (usual[plugs] * 2 * random.random(count)).astype(np.int32), plugs


class Benchmark(NamedTuple):
    title: str
    operators: Sequence[Operator]
    fields: Fields
    window_events: int = 1_000_000
    """Of each stream."""


BENCHMARKS: dict[BenchmarkName, Benchmark] = {
    "topk": Benchmark("TopK", [Operator(op="top_k_per_key", k=3)], _keyed(1000)),
    "distinct": Benchmark(
        "Distinct", [Operator(op="distinct"), Operator(op="count_by_window")], _trips
    ),
    # A join keeps both of its windows whole, and OP-TEE has no room for a million events of each.
    "join": Benchmark("Join", [Operator(op="temp_join")], _keyed(2**24), 200_000),
    "winsum": Benchmark("WinSum", [Operator(op="sum_by_window")], _temperatures),
    "filter": Benchmark("Filter", [Operator(op="filter", low=0, high=2**32 // 100)], _keyed(2**31)),
    "power": Benchmark(
        "Power",
        [
            Operator(op="group_by_key", subkey=True),
            Operator(op="above_average"),
            Operator(op="drop_subkey"),
            Operator(op="count_by_key"),
            Operator(op="largest"),
        ],
        _loads,
    ),
}


def seeded_events(
    fields: Fields, random: np.random.Generator, windows: int, window_events: int, window_ms: int
) -> Events:
    """In the middle of each window after the first, one event is a whole window late."""
    count = windows * window_events
    times = np.arange(count) * window_ms // window_events
    times -= random.integers(0, 1 + int(DISORDER * window_ms), count, np.int32)
    times[window_events + window_events // 2 :: window_events] -= window_ms
    columns = (np.maximum(times, 0), *fields(random, count))
    return np.stack(columns, axis=1, dtype=np.int32, casting="unsafe")
