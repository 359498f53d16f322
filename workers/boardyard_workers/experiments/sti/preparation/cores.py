# SPDX-License-Identifier: Apache-2.0
"""Work spread over the cores by our own threads.

BLAS's threads spin while they wait, which makes them several times slower on a busy host. These
sleep, share out NumPy's other work too, and give the same numbers on any number of cores.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_ROWS_A_TASK = 768


def spread(task: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        return list(pool.map(task, items))
    finally:
        pool.shutdown(cancel_futures=True)


def product(
    left: Floats, right: Floats, finish: Callable[[Floats, slice], object] = lambda *_: None
) -> Floats:
    """`finish` may change each block of the result's rows, while that is still in the cache."""
    result = np.empty((len(left), right.shape[1]), np.float32)

    def multiply(start: int) -> None:
        rows = slice(start, start + _ROWS_A_TASK)
        finish(np.matmul(left[rows], right, out=result[rows]), rows)

    spread(multiply, range(0, len(left), _ROWS_A_TASK))
    return result
