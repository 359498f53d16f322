# SPDX-License-Identifier: Apache-2.0
"""Shaders that branch, use memory and work together, and how they are dealt out."""

import numpy as np
import pytest

from qpu_assembler import assemble
from v3d_driver import COMPUTED, Register

RANDOM = np.random.default_rng(2)
SLOTS = "\nnop\nnop\nnop\n"
SWITCH = "\n; ; thrsw\nnop\nnop\n"
LAST_SWITCH = "\n; ; thrsw\n; ; thrsw\nnop\n"
NOT_SINGLE_SEGMENT = 1


def words(count):
    return RANDOM.integers(2**32, size=count, dtype=np.uint32)


def config(kind=7, operation=15):
    return 0xFFFFFF80 | operation << 3 | kind


def test_the_assembler_agrees_with_mesas_disassembler():
    known = {
        "fadd r1, r1, r5; ; thrsw": 0x3C20318105829000,
        "barrierid syncb; ; thrsw": 0x3C203192BB814000,
    }
    assert {line: assemble(line)[0] for line in known} == known


@pytest.mark.parametrize(
    ("groups", "size", "per_supergroup"),
    [
        ((3, 2, 2), 16, 1),
        ((5, 1, 3), 6, 8),
        ((17, 1, 1), 1, 16),
        ((2, 2, 1), 100, 3),
        ((1, 1, 2), 256, 1),
    ],
)
def test_each_invocation_runs_once_and_knows_which_it_is(gpu, groups, size, per_supergroup):
    counter, output = gpu.put(bytes(4)), gpu.put(bytes(8 * 1024))
    shader = """
        ; ; ldunif
        ; mov tmuau, r5
        ; ; ldtmu.r0
        shl r0, r0, 3
        ; mov tmud, rf0
        ; mov tmud, rf2; ldunif
        add tmuau, r0, r5
    """
    uniforms = [counter, config(operation=8), output, config(kind=2)]
    gpu.compute(shader, uniforms, groups, size, per_supergroup)

    shift = 32 - max(6, (size - 1).bit_length())
    expected = [
        [x | y << 16, z | number % per_supergroup << 16 | index << shift]
        for number, (z, y, x) in enumerate(np.ndindex(*reversed(groups)))
        for index in range(size)
    ]
    assert gpu.get(counter, 1) == len(expected)
    assert sorted(gpu.get(output, 2 * len(expected)).reshape(-1, 2).tolist()) == sorted(expected)


def test_a_loop_runs_its_delay_slots_and_rewinds_its_uniforms(gpu):
    turns = RANDOM.integers(1, 200, 64).astype(np.uint32)
    body = """
        ; mov rf20, 0
        again:
        sub.pushn -, 0, rf10
        ; ; ldunif
        add.ifa rf20, rf20, r5
        sub rf10, rf10, 1
        sub.pushn -, 0, rf10
        bu.anyap again
        nop
        nop
        add rf20, rf20, 1
        ; ; ldunif
        add rf20, rf20, r5
    """
    longest = turns.reshape(-1, 16).max(axis=1).repeat(16)
    result = gpu.apply(body, turns, uniforms=[1000, -8, 7_000_000])
    np.testing.assert_array_equal(result, 1000 * turns + longest + 7_000_000)


def test_branch_conditions(gpu):
    flags = np.array([[0] * 16, [1] * 16, [1] + [0] * 15, [0] * 15 + [1]], bool)
    for when, taken in {
        "a0": flags[:, 0],
        "na0": ~flags[:, 0],
        "alla": flags.all(axis=1),
        "anyna": ~flags.all(axis=1),
        "anya": flags.any(axis=1),
        "allna": ~flags.any(axis=1),
    }.items():
        body = f"; mov rf20, 1\n; mov.pushz -, rf10\nb.{when} out{SLOTS}; mov rf20, 0\nout:"
        result = gpu.apply(body, (~flags).ravel().astype(np.uint32))
        np.testing.assert_array_equal(result[::16], taken, when)


@pytest.mark.parametrize(("when", "stored"), [("anyap", 9), ("anya", 0)])
def test_a_branch_can_ignore_lanes_that_have_no_invocation(gpu, when, stored):
    output = gpu.put(bytes(4))
    shader = f"msf.pushz -; ; ldunif\nb.{when} out{SLOTS}; mov tmud, 9\n; mov tmua, r5\nout:"
    gpu.compute(shader, [output], size=5)
    assert gpu.get(output, 1) == stored


def test_the_second_stream_of_uniforms_crosses_pages(gpu):
    values = words(1030)
    body = "; ; ldunifrf.unifa" + SLOTS + "; ; ldunifarf.r0\n; ; ldunifa\nsub rf20, r0, r5"
    result = gpu.apply(body, words(16), uniforms=[gpu.put(values) + 4 * 1023])
    np.testing.assert_array_equal(result, (values[1023:1024] - values[1024:1025]).repeat(16))


@pytest.mark.parametrize(
    ("kind", "dtype", "count"),
    [(5, "u1", 1), (6, "u2", 1), (7, "u4", 1), (2, "u4", 2), (3, "u4", 3), (4, "u4", 4)],
)
def test_gathers_and_scatters_of_each_size(gpu, kind, dtype, count):
    stride, elements = 4 if count > 1 else 1, 8192
    data = words(4 * elements).view(dtype)[: elements * stride].reshape(elements, stride)
    source, target = gpu.put(data), gpu.put(np.zeros_like(data))
    read = np.append(np.full(16, 77), RANDOM.integers(elements, size=240))  # first all the same
    written = RANDOM.permutation(elements)[:256]
    body = (
        "; mov tmuau, rf10\n" + "; ; ldtmu.rf20\n; mov tmud, rf20\n" * count + "; mov tmuau, rf11"
    )
    addresses = [source + read * data.strides[0], target + written * data.strides[0]]
    last = gpu.apply(body, *np.array(addresses, "u4"), uniforms=[config(kind)] * 2)

    expected = np.zeros_like(data)
    expected[written, :count] = data[read, :count]
    np.testing.assert_array_equal(gpu.get(target, data.size, dtype), expected.ravel())
    np.testing.assert_array_equal(last, data[read, count - 1])


def test_a_vector_wraps_round_within_16_bytes(gpu):
    values = words(1024)
    addresses = np.full(16, gpu.put(values) + 4092, "u4")
    body = "; mov tmuau, rf10\n; ; ldtmu.-\n; ; ldtmu.rf20"
    assert gpu.apply(body, addresses, uniforms=[config(2)])[0] == values[1020]


def test_a_lane_whose_condition_fails_touches_no_memory(gpu):
    target, wanted = gpu.put(bytes(256)), words(64) % 2
    addresses = np.where(wanted, target + 4 * np.arange(64), 0).astype("u4")
    gpu.apply("; mov.pushz -, rf10\n; mov.ifna tmud, 1\n; mov.ifna tmua, rf10", addresses)
    np.testing.assert_array_equal(gpu.get(target, 64), wanted)
    assert gpu.order()["mmu_faults"] == 0


@pytest.mark.parametrize("elements", [1, 1000, 9000])
def test_a_conditional_load_reads_only_its_lanes_addresses(gpu, elements):
    data, wanted, index = words(elements), words(256) % 2 == 1, words(256) % elements
    addresses = np.where(wanted, gpu.put(data) + 4 * index, 0).astype("u4")
    loaded = gpu.apply("; mov.pushz -, rf10\n; mov.ifna tmua, rf10\n; ; ldtmu.rf20", addresses)
    np.testing.assert_array_equal(loaded[wanted], data[index[wanted]])
    assert gpu.order()["mmu_faults"] == 0


def test_atomics_change_a_word_and_return_the_old_one(gpu):
    old, data, other = words(64), words(64), words(64)
    data[::3] = old[::3]
    for operation, operands, expected in [
        (0, 1, old + data),
        (1, 1, old - data),
        (2, 1, data),
        (3, 2, np.where(old == data, other, old)),
        (4, 1, np.minimum(old, data)),
        (5, 1, np.maximum(old, data)),
        (6, 1, np.minimum(old.view("i4"), data.view("i4")).view("u4")),
        (7, 1, np.maximum(old.view("i4"), data.view("i4")).view("u4")),
        (8, 1, old & data),
        (9, 1, old | data),
        (10, 1, old ^ data),
        (8, 0, old + 1),
        (9, 0, old - 1),
        (10, 0, ~old),
    ]:
        target = gpu.put(old)
        body = "".join(f"; mov tmud, rf{10 + n}\n" for n in range(operands))
        body += "; ; ldunif\nadd tmuau, r5, rf3\n; ; ldtmu.rf20"
        uniforms = [target, config(2 if operands == 2 else 7, operation)]
        np.testing.assert_array_equal(gpu.apply(body, data, other, uniforms=uniforms), old)
        np.testing.assert_array_equal(gpu.get(target, 64), expected, str(operation))


def test_a_workgroup_of_256_reverses_its_data_through_shared_memory_and_spills(gpu):
    data = words(3 * 256)
    buffer, shared, spills = gpu.put(data), gpu.put(bytes(1024)), gpu.put(bytes(32 * 64))
    shader = f"""
        shr r0, rf2, -8             # the local index is in the top 8 bits
        shl rf3, r0, 2
        shl r0, rf0, 10
        add r0, r0, rf3; ; ldunif
        add rf4, r0, r5             # this invocation's element
        tidx r0
        shl r0, r0, 4
        eidx r1
        add r0, r0, r1
        shl r0, r0, 2
        ; mov tmud, rf4; ldunif
        add rf5, r0, r5
        ; mov tmua, rf5             # spilled, across the barrier
        ; mov tmua, rf4 {SWITCH}
        ; ; ldtmu.tmud ldunif
        add tmua, r5, rf3
        tmuwt -
        barrierid syncb {SWITCH}
        ; ; ldunif
        sub tmua, r5, rf3
        ; mov tmua, rf5 {LAST_SWITCH}
        ; ; ldtmu.tmud
        ; ; ldtmu.tmua
    """
    uniforms = [buffer, spills, shared, shared + 1020]
    gpu.compute(shader, uniforms, (3, 1, 1), 256, flags=NOT_SINGLE_SEGMENT)
    np.testing.assert_array_equal(gpu.get(buffer, 768), data.reshape(3, -1)[:, ::-1].ravel())


def test_code_that_changed_between_jobs_is_read_again(gpu):
    output = gpu.put(bytes(4))
    gpu.compute("; mov tmud, 1\n; ; ldunifrf.tmua", [output])
    gpu.page_of(gpu.read(Register.CSD_QUEUED_CFG0 + 20)).view("<u8")[:1] = assemble("; mov tmud, 2")
    gpu.write(Register.CSD_QUEUED_CFG0, 1 << 16)
    gpu.wait_for(COMPUTED)
    assert gpu.get(output, 1) == 2


@pytest.mark.parametrize(
    ("shader", "options", "said"),
    [
        ("fdx r0, r1", {}, "unknown instruction 0x3c003180f7801000 at 0x00020000"),
        ("; mov tmus, r0", {}, "unknown instruction"),
        ("; ; ldvary.r0", {}, "unknown instruction"),
        ("xor.pushc -, r0, r1", {}, "unknown instruction"),
        ("; ; ldtmu.r0", {}, "a result that no lookup will give"),
        ("; mov tmud, r0\n" * 5, {}, "more than 4 words"),
        ("; mov tmud, r0\n" * 2 + "; mov tmua, r0", {}, "unknown lookup 0xff with 2 words"),
        ("; mov tmua, r0\n" * 17, {}, "more than 16 results"),
        ("here:\nb here\nb here", {}, "delay slots of another"),
        ("; ; thrsw\nnop\n; ; thrsw", {}, "last delay slot"),
        (
            "barrierid syncb" + LAST_SWITCH,
            {"groups": (3, 1, 1), "size": 256, "per_supergroup": 3, "flags": NOT_SINGLE_SEGMENT},
            "all 32 threads wait at a barrier",
        ),
    ],
)
def test_what_the_model_does_not_know_hangs_the_job_until_a_reset(gpu, shader, options, said):
    gpu.submit(shader, **options)
    gpu.wait_until(lambda: "the compute job hangs" in gpu.log)
    assert said in gpu.log
    assert not gpu.read(Register.INT_STS)
    assert gpu.read(Register.CSD_STATUS) == 2

    gpu.reset()
    gpu.bring_up()
    gpu.submit("nop")
    gpu.wait_until(lambda: gpu.read(Register.INT_STS) == COMPUTED)
    assert gpu.order()["resets_in_mid_job"] == 0
