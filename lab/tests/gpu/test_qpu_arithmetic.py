# SPDX-License-Identifier: Apache-2.0
"""Each operation of the ALUs and each flag, judged by NumPy."""

import itertools

import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

RANDOM = np.random.default_rng(1)


def pairs(edges, others):
    """Every pair of the edges, then the others at random."""
    every = np.array(list(itertools.product(edges, edges)), others.dtype).T
    return np.concatenate([every, others.reshape(2, -1)], axis=1)[:, :2048].copy()


A, B = pairs(
    [0, 1, 2, 31, 32, 0x7FFFFF, 0x800000, 0xFFFFFF, 0x1000000, 2**31 - 1, 2**31, 2**32 - 1],
    RANDOM.integers(2**32, size=4096, dtype=np.uint32),
)
X, Y = pairs(
    [0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -1, 1e-40, 2.0**31, -3e9, 5e9, np.inf, -np.inf, np.nan],
    (RANDOM.normal(size=4096) * 10.0 ** RANDOM.integers(-9, 7, 4096)).astype(np.float32),
)
SA, SB = A.view(np.int32), B.view(np.int32)
HALVES = A.view(np.float16).reshape(-1, 2).astype(np.float32).T


def saturated(values, dtype):
    limits = np.iinfo(dtype)
    return np.clip(np.nan_to_num(values.astype(float)), limits.min, limits.max).astype(dtype)


def signed_24(values):
    return (values << 8).view(np.int32) >> 8


def test_integers(gpu):
    for line, expected in {
        "add rf20, rf10, rf11": A + B,
        "sub rf20, rf10, rf11": A - B,
        "; add rf20, rf10, rf11": A + B,
        "; sub rf20, rf10, rf11": A - B,
        "min rf20, rf10, rf11": np.minimum(SA, SB),
        "max rf20, rf10, rf11": np.maximum(SA, SB),
        "umin rf20, rf10, rf11": np.minimum(A, B),
        "umax rf20, rf10, rf11": np.maximum(A, B),
        "shl rf20, rf10, rf11": A << B % 32,
        "shr rf20, rf10, rf11": A >> B % 32,
        "asr rf20, rf10, rf11": SA >> SB % 32,
        "ror rf20, rf10, rf11": (A.astype(np.uint64) * (2**32 + 1)) >> B % 32,
        "and rf20, rf10, rf11": A & B,
        "or rf20, rf10, rf11": A | B,
        "xor rf20, rf10, rf11": A ^ B,
        "not rf20, rf10": ~A,
        "neg rf20, rf10": -SA,
        "clz rf20, rf10": np.array([32 - int(each).bit_length() for each in A]),
        "add rf20, rf10, -16": A - 16,
        "; umul24 rf20, rf10, rf11": (A & 0xFFFFFF) * (B & 0xFFFFFF),
        "; smul24 rf20, rf10, rf11": signed_24(A) * signed_24(B),
        "; multop -, rf10, rf11\n; umul24 rf20, rf10, rf11": A * B,
        "; multop -, rf10, rf11\n; umul24 -, rf10, rf11\n; umul24 rf20, rf10, 1": A & 0xFFFFFF,
        "; mov r5rep, rf10\n; mov rf20, r5": A[::16].repeat(16),
        "; mov r5, rf10\n; mov rf20, r5": A[::4].repeat(4),
        # Each reads before either writes.
        "or rf10, rf11, rf11; mov rf11, rf10\nsub rf20, rf10, rf11": B - A,
    }.items():
        np.testing.assert_array_equal(gpu.apply(line, A, B), expected.astype(np.uint32), line)


def test_floats(gpu):
    for line, expected in {
        "fadd rf20, rf10, rf11": X + Y,
        "fadd rf20, rf11, rf10.abs": Y + abs(X),
        "fsub rf20, rf10.abs, rf11": abs(X) - Y,
        "; fmul rf20, rf10, rf11.abs": X * abs(Y),
        "; fmul rf20, rf10, 0.00390625": X / 256,
        "; fmul rf20, rf10, 128.0": X * 128,
        "fmin rf20, rf10, rf11": np.fmin(X, Y),
        "fmax rf20, rf10, rf11": np.fmax(X, Y),
        "; fmov rf20, rf10.abs": abs(X),
        "fround rf20, rf10": np.rint(X),
        "ftrunc rf20, rf10": np.trunc(X),
        "ffloor rf20, rf10": np.floor(X),
        "fceil rf20, rf10": np.ceil(X),
        "recip rf20, rf10": 1 / X,
        "itof rf20, rf12": SA.astype(np.float32),
        "utof rf20, rf12": A.astype(np.float32),
        "; fmul rf20, rf12.l, rf12.h": HALVES[0] * HALVES[1],
        "ffloor rf20, rf12.h": np.floor(HALVES[1]),
    }.items():
        np.testing.assert_array_equal(gpu.apply(line, X, Y, A).view(np.float32), expected, line)


def test_special_functions(gpu):
    small = RANDOM.uniform(-0.5, 0.5, len(X)).astype(np.float32)
    for line, expected in {
        "rsqrt rf20, rf10": 1 / np.sqrt(X),
        "exp rf20, rf10": np.exp2(X),
        "log rf20, rf10": np.log2(X),
        "sin rf20, rf11": np.sin(np.pi * small),
    }.items():
        result = gpu.apply(line, X, small).view(np.float32)
        np.testing.assert_allclose(result, expected, rtol=1e-6, atol=1e-44, err_msg=line)


def test_conversions_to_integers_saturate(gpu):
    for line, expected in {
        "ftoin rf20, rf10": saturated(np.rint(X), np.int32),
        "ftoiz rf20, rf10": saturated(X, np.int32),
        "ftouz rf20, rf10": saturated(X, np.uint32),
    }.items():
        np.testing.assert_array_equal(gpu.apply(line, X).view(expected.dtype), expected, line)


def test_every_half_unpacks_and_every_tie_packs_to_even(gpu):
    every = np.arange(1 << 16, dtype=np.uint32)
    floats = every.astype(np.uint16).view(np.float16).astype(np.float32)
    np.testing.assert_array_equal(gpu.apply("; fmov rf20, rf10.l", every).view("f4"), floats)
    np.testing.assert_array_equal(gpu.apply("; fmov rf20, rf10.h", every << 16).view("f4"), floats)

    ties = np.nan_to_num((floats + np.roll(floats, 1)) / 2, nan=65520)
    low = np.concatenate([floats, ties, X])
    high = np.concatenate([np.nextafter(ties, np.float32(0)), np.nextafter(ties, 2 * ties), Y])
    expected = np.stack([low, high], axis=1).astype(np.float16).ravel()
    for body in (
        "vfpack rf20, rf10, rf11",
        "; fmov rf20.l, rf10\n; fmov rf20.h, rf11",
        "; fmul rf20.h, rf11, 1.0\nfadd rf20.l, rf10, 0",
    ):
        np.testing.assert_array_equal(gpu.apply(body, low, high).view("f2"), expected, body)


READ_FLAGS = "\n; mov rf20, 0\nor.ifa rf20, rf20, 1\n; add.ifb rf20, rf20, 2"


def test_comparisons(gpu):
    for line, expected in {
        "xor.pushz -, rf10, rf11": A == B,
        "; sub.pushn -, rf10, rf11": SA - SB < 0,
        "sub.pushc -, rf10, rf11": A < B,
        "; add.pushc -, rf10, rf11": A.astype(int) + B >= 2**32,
        "min.pushc -, rf10, rf11": SA > SB,
        "fcmp.pushz -, rf12, rf13": X == Y,
        "fcmp.pushn -, rf12, rf13": X < Y,
        "fcmp.pushc -, rf12, rf13": X <= Y,
        "; fmov.pushz -, rf12": X == 0,
        "; fmov.pushn -, rf12": X < 0,
    }.items():
        np.testing.assert_array_equal(gpu.apply(line + READ_FLAGS, A, B, X, Y) & 1, expected, line)


def test_flags_are_pushed_and_combined(gpu):
    old, new = SA < 0, SB < 0
    for change, (a, b) in {
        "pushn": (new, old),
        "andn": (old & new, False),
        "andnn": (old & ~new, False),
        "nornn": (~(old | ~new), False),
        "norn": (~(old | new), False),
    }.items():
        body = f"; mov.pushz -, 1\n; mov.pushn -, rf10\nor.{change} -, rf11, rf11" + READ_FLAGS
        np.testing.assert_array_equal(gpu.apply(body, A, B), a + 2 * b, change)


def test_a_condition_sees_the_flags_from_before_its_instruction(gpu):
    body = "; mov rf20, 7\n; mov.pushn -, rf10\nor.pushn -, rf11, rf11; mov.ifna rf20, rf11"
    np.testing.assert_array_equal(gpu.apply(body, A, B), np.where(SA < 0, 7, B))


def test_the_first_lane_with_and_without_a_flag(gpu):
    for name, flags in {"flafirst": SA < 0, "flnafirst": SA >= 0}.items():
        batches = flags.reshape(-1, 16)
        expected = batches & (batches.cumsum(axis=1) == 1)
        result = gpu.apply(f"; mov.pushn -, rf10\n{name} rf20", A)
        np.testing.assert_array_equal(result, expected.ravel(), name)
