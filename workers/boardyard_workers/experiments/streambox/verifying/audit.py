# SPDX-License-Identifier: Apache-2.0
"""Unpacks the audit log's blocks. docs/formats/streambox-format.md describes them."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from boardyard_workers.experiments.streambox.wire import Op

_SYMBOLS = 33
_COLUMNS = 8
_REMEMBERED = 6
_WEIGHT_OF_A_USE = 16
_MOST_WEIGHT = 2**16


class DamagedLogError(Exception):
    pass


class Record(NamedTuple):
    op: Op
    time_ms: int
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    arguments: tuple[int, ...]
    """Unsigned."""

    @property
    def raw_bytes(self) -> int:
        """As a row in the data plane."""
        return 4 * (2 + len(self.inputs) + len(self.outputs) + len(self.arguments))


class AuditReader:
    """Each block's code comes from those before it, so give it all of them, in order."""

    def __init__(self) -> None:
        self._weights = [[0] * _SYMBOLS for _ in range(_COLUMNS)]
        self._previous: dict[object, int] = defaultdict(int)

    def read(self, block: bytes) -> list[Record]:
        if not block:
            return []
        bits = _Bits(block)
        each = range(bits.take(16))
        columns = (_Column(bits, weights) for weights in self._weights)
        ops, *lengths = ([c.symbol() for _ in each] for c in (next(columns) for _ in range(4)))
        if max(ops, default=0) >= len(Op):
            raise DamagedLogError("it names a primitive that does not exist")
        column = next(columns)
        times = [self._value(column, "time") for _ in each]
        inputs, outputs = (
            [tuple(self._value(column, name) for _ in range(length)) for length in of_list]
            for name, of_list, column in zip(("in", "out"), lengths, columns, strict=False)
        )
        column = next(columns)
        arguments = [
            tuple(self._value(column, (op, min(n, _REMEMBERED - 1))) for n in range(length))
            for op, length in zip(ops, lengths[2], strict=True)
        ]
        return list(map(Record, map(Op, ops), times, inputs, outputs, arguments))

    def _value(self, column: "_Column", place: object) -> int:
        self._previous[place] = (self._previous[place] + column.difference()) % 2**32
        return self._previous[place]


class _Bits:
    def __init__(self, block: bytes) -> None:
        self._digits = f"{int.from_bytes(block):0{8 * len(block)}b}"
        self._at = 0

    def take(self, count: int) -> int:
        self._at += count
        if self._at > len(self._digits):
            raise DamagedLogError("a block ends early")
        return int(self._digits[self._at - count : self._at] or "0", 2)


class _Column:
    def __init__(self, bits: _Bits, weights: list[int]) -> None:
        while sum(weights) >= _MOST_WEIGHT:
            weights[:] = [weight // 2 for weight in weights]
        self._bits, self._weights, self._symbols = bits, weights, _symbols_by_code(weights)

    def symbol(self) -> int:
        code = 1
        while code not in self._symbols:
            code = code << 1 | self._bits.take(1)
        self._weights[self._symbols[code]] += _WEIGHT_OF_A_USE
        return self._symbols[code]

    def difference(self) -> int:
        length = self.symbol()
        folded = length and 1 << (length - 1) | self._bits.take(length - 1)
        return folded >> 1 ^ -(folded & 1)


def _symbols_by_code(weights: Sequence[int]) -> dict[int, int]:
    """The canonical Huffman code. Each has a 1 before it, which shows its length."""
    lengths = [0] * _SYMBOLS
    trees = sorted((weight + 1, symbol, [symbol]) for symbol, weight in enumerate(weights))
    for number in range(_SYMBOLS, 2 * _SYMBOLS - 1):
        first, second = heapq.heappop(trees), heapq.heappop(trees)
        for symbol in (leaves := first[2] + second[2]):
            lengths[symbol] += 1
        heapq.heappush(trees, (first[0] + second[0], number, leaves))
    symbols, code = {}, 1
    for symbol in sorted(range(_SYMBOLS), key=lengths.__getitem__):
        code <<= lengths[symbol] - (code.bit_length() - 1)
        symbols[code] = symbol
        code += 1
    return symbols
