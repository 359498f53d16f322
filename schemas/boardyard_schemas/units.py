# SPDX-License-Identifier: Apache-2.0
"""Quantities as they read in a sentence."""

_TIME_UNITS = (("s", 10**9), ("ms", 10**6), ("µs", 10**3))
_BYTE_UNITS = ("B", "KiB", "MiB", "GiB", "TiB")


def duration_text(duration_ns: float) -> str:
    """Four digits, in the largest unit up to seconds that leaves a whole part."""
    unit, size_ns = next((u for u in _TIME_UNITS if abs(duration_ns) >= u[1]), ("ns", 1))
    amount = duration_ns / size_ns
    return f"{amount:,.0f} {unit}" if abs(amount) >= 1000 else f"{amount:.4g} {unit}"


def bytes_text(size: int) -> str:
    power = min(max(size.bit_length() - 1, 0) // 10, len(_BYTE_UNITS) - 1)
    return f"{size / 1024**power:,.{1 if power else 0}f} {_BYTE_UNITS[power]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
