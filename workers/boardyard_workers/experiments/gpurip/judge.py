# SPDX-License-Identifier: Apache-2.0
"""Holds what the GPU computed against ncnn on the lab host's CPU."""

from itertools import count
from typing import Self

import numpy as np

from boardyard_workers.experiments import CheckFailedError, Origin, RunContext
from boardyard_workers.experiments.gpurip.networks import Network
from boardyard_workers.experiments.gpurip.networks.cpu import Floats

_SEEDS_A_RUN = 1 << 20


class Judge:
    """Each worst error is reported on exit, so a run that fails has them too."""

    def __init__(
        self, context: RunContext, network: Network, origin: Origin, tolerance: float, seed: int
    ) -> None:
        self.network = network
        self._context, self._origin, self._tolerance = context, origin, tolerance
        self._seeds = count(seed * _SEEDS_A_RUN)
        self._worst: dict[str, float] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for who, error in self._worst.items():
            self._context.metric(f"{who}_max_abs_error", error, "abs", self._origin)
        if replayed := [error for who, error in self._worst.items() if who != "stack"]:
            self._context.metric("max_abs_error", max(replayed), "abs", self._origin)

    def fresh_inputs(self, how_many: int) -> Floats:
        """No call gives what another gave."""
        return self.network.random_inputs(next(self._seeds), how_many)

    def is_right(self, inputs: Floats, outputs: Floats) -> bool:
        return largest_error(outputs, self.network.on_cpu(inputs)) <= self._tolerance

    def check(self, who: str, inputs: Floats, outputs: Floats) -> None:
        expected = self.network.on_cpu(inputs)
        error = largest_error(outputs, expected)
        self._worst[who] = max(error, self._worst.get(who, 0))
        if error > self._tolerance:
            raise CheckFailedError(
                f"An output ({who}) is {error:.3g} from the CPU's, "
                f"and the tolerance is {self._tolerance:g}."
            )
        if len(expected) > 1 and largest_error(expected, expected[:1]) <= self._tolerance:
            raise CheckFailedError(
                f"{self.network.name} gives the same output for every input, within the tolerance, "
                "so a replay that ignored its input would pass. Lower the tolerance."
            )


def largest_error(outputs: Floats, expected: Floats) -> float:
    """A NaN is as wrong as a float can be, so that it can be reported."""
    worst = float(np.finfo(np.float32).max)
    errors = np.abs(outputs.astype(np.float64) - expected)
    return float(np.nan_to_num(errors, nan=worst, posinf=worst).max())
