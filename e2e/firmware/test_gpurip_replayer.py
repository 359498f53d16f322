# SPDX-License-Identifier: Apache-2.0
"""GPURip's replayer in its three places, judged by NumPy and by the GPU model's own counts."""

import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from e2e.firmware import gpurip_specimen as specimen

from boardyard_lab.bare_metal import BareMetalProgram, start_and_listen
from boardyard_lab.building.inputs import Inputs
from boardyard_lab.deadline import Deadline
from boardyard_lab.gpu_faults import Gpu
from boardyard_schemas.recordings import signing
from boardyard_schemas.recordings.layout import Kind

KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
PUBLIC = signing.public_hex(KEY)
PROCESS, SECURE = f"--key {PUBLIC}", "--secure"
INPUTS = np.random.default_rng(1).standard_normal((2, specimen.FLOATS), np.float32)
OUTPUTS = specimen.expected(INPUTS).tobytes()
KILL = "kill -9 $pid && while [ -e /proc/$pid ]; do sleep 0.05; done"
in_both = pytest.mark.parametrize("place", [PROCESS, SECURE], ids=["process", "secure"])


def lines(printed, word):
    rows = [line.partition(" message=")[0].split() for line in printed.splitlines()]
    return [dict(field.split("=") for field in row[1:]) for row in rows if row[:1] == [word]]


@dataclass
class Bench:
    booted: object
    gpu: Gpu
    folder: Path

    def replay(self, options, recording="scale.rec"):
        printed = self.booted.output(f"rm -f out; gpurip run {options} {recording} in out")
        assert self.fetch("/tmp/out") == OUTPUTS
        return printed

    def fetch(self, remote):
        self.booted.runner.get(remote, self.folder / "fetched", limit_bytes=1 << 20)
        return (self.folder / "fetched").read_bytes()

    def bare_metal(self, bundle, fault=None):
        (self.folder / "bundle").write_bytes(bundle)
        files = {0x4800_0000: self.folder / "program", 0x5000_0000: self.folder / "bundle"}
        program, board = BareMetalProgram(files, 0x4800_0000), self.booted.board
        board.flasher.load(program.contents(), Deadline(90))
        if fault:
            self.gpu.inject(fault, after_jobs=1)
        try:
            return start_and_listen(board.strategy, program, Deadline(90))
        finally:
            board.power_off()

    def bundle(self, recording, preemption=()):
        data, inputs = (self.folder / recording).read_bytes(), INPUTS.tobytes()
        options = (96 << 20, 1, 1000, len(preemption) // 3)
        header = struct.pack("<8sQQQIII4x", b"GPURIPB1", len(data), len(inputs), *options)
        return header + np.array(preemption, "<u4").tobytes().ljust(768, b"\0") + data + inputs


def write_files(folder):
    good = specimen.save_signed(specimen.build(), folder / "scale.rec", KEY).read_bytes()
    (folder / "altered.rec").write_bytes(good[:-200] + bytes([good[-200] ^ 1]) + good[-199:])
    specimen.build().save(folder / "unsigned.rec")
    specimen.save_signed(specimen.build(), folder / "stranger.rec", signing.new_key())
    specimen.save_signed(specimen.build(repeats=60_000), folder / "endless.rec", KEY)
    # It reaches the secure world in several pieces.
    specimen.save_signed(specimen.build(ballast_bytes=5 << 19), folder / "large.rec", KEY)
    illegal, outside = specimen.build(), specimen.build()
    illegal.event(Kind.WRITE, 0x1204, 0x4_0000, bank=illegal.bank("hub", "v3d", 0x4000))
    outside.upload(specimen.CODE + 4095, b"no")
    specimen.save_signed(illegal, folder / "register.rec", KEY)
    specimen.save_signed(outside, folder / "outside.rec", KEY)
    (folder / "in").write_bytes(INPUTS.tobytes())
    (folder / "lab.pem").write_text(signing.public_pem(KEY), "utf-16", newline="\r\n")


@pytest.fixture(scope="module")
def bench(boot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gpurip")
    write_files(folder)
    built_in = {name: folder / name for name in ("outside.rec", "scale.rec")}
    with boot("lab-gpurip", inputs=Inputs(bytes.fromhex(PUBLIC), built_in)) as booted:
        for path in folder.iterdir():
            booted.runner.put(path, f"/tmp/{path.name}")
        bench = Bench(booted, Gpu(booted.board.strategy.daemon), folder)
        program = bench.fetch("/usr/share/gpurip/baremetal.bin")
        assert program[8:40] == b"<the lab's public key goes here>"
        (folder / "program").write_bytes(program[:8] + bytes.fromhex(PUBLIC) + program[40:])
        yield bench


def test_the_image_has_no_gpu_stack(bench):
    pattern = "-name '*v3d*' -o -name '*vulkan*' -o -name '*ncnn*' -o -name 'gpurip.ko'"
    (only,) = bench.booted.output(f"find /usr {pattern}").split()
    assert only.endswith("/gpurip.ko")


@in_both
def test_a_clean_run(bench, place):
    before = bench.gpu.counts()
    printed = bench.replay(place, "large.rec")
    words = [line.split()[0] for line in printed.splitlines()]
    assert words == ["findings", "startup", "inference", "inference", "memory"]
    assert bench.gpu.counts().compute_jobs - before.compute_jobs == 2 * len(specimen.FACTORS)
    assert (
        int(lines(printed, "memory")[0]["cpu_bytes"]) > (bench.folder / "large.rec").stat().st_size
    )


def test_a_built_in_recording_and_a_key_as_an_editor_saves_it(bench):
    bench.replay("--built-in", "scale")
    printed = bench.booted.output("gpurip check --key lab.pem scale.rec")
    assert {"name": "CSD_QUEUED_CFG0", "reads": "0", "writes": "3"} in lines(printed, "register")
    assert bench.booted.output("gpurip check --built-in scale") == printed


@in_both
@pytest.mark.parametrize(
    ("fault", "cause"), [("page-table", "mmu"), ("lost-interrupt", "interrupt")]
)
def test_it_recovers_from_a_fault(bench, place, fault, cause):
    bench.gpu.inject(fault, after_jobs=4)
    (divergence,) = lines(bench.replay(place), "divergence")
    wanted = {"inference": "1", "job": "1", "cause": cause, "source": "scale.c:7"}
    assert wanted.items() <= divergence.items()


@in_both
@pytest.mark.parametrize(("every", "resumed_at"), [(0, "0"), (2, "2")])
def test_a_preempted_replay_resumes(bench, place, every, resumed_at):
    printed = bench.replay(f"{place} --checkpoint {every} --preempt 1:{specimen.LONG_JOB}:0")
    assert [each["job"] for each in lines(printed, "resume")] == [resumed_at]


def start_endless(options):
    script = f"gpurip run {options} endless.rec in never >log 2>&1 & echo $!"
    return f": >log; pid=$({script}); until grep -q startup log; do sleep 0.05; done"


@in_both
def test_a_signal_frees_the_gpu_for_another_process(bench, place):
    before = bench.gpu.counts()
    bench.booted.output(
        f"{start_endless(f'{place} --pause 60000000')}; kill -USR1 $pid; "
        "until grep -q mid_job=1 log; do sleep 0.05; done; "
        f"gpurip run {PROCESS} scale.rec in out && {KILL}"
    )
    assert bench.fetch("/tmp/out") == OUTPUTS
    assert bench.gpu.counts().resets_in_mid_job == before.resets_in_mid_job + 1


@in_both
def test_the_gpu_is_one_replays_until_that_is_killed(bench, place):
    before = bench.gpu.counts()
    printed = bench.booted.output(
        f"{start_endless(place)}; gpurip run {PROCESS} scale.rec in never; echo status=$?; "
        f"{KILL}; test ! -e never"
    )
    assert "There is no free GPU" in printed
    assert "status=1" in printed
    assert bench.gpu.counts().resets_in_mid_job == before.resets_in_mid_job + 1
    bench.replay(place)


@in_both
def test_bad_input_is_refused_before_the_gpu_is_touched(bench, place):
    before = bench.gpu.counts()
    reasons = ("unsigned", "altered", "stranger", "register", "outside")
    cases = {reason: f"{reason}.rec in" for reason in reasons}
    cases |= {"memory": "--cap 1M scale.rec in", "malformed": "in in"}
    cases |= {"inputs": "scale.rec lab.pem", "options": "--preempt 0:3:0 scale.rec in"}
    for reason, arguments in cases.items():
        command = f"echo older >out; gpurip run {place} {arguments} out 2>said"
        status, printed = bench.booted.run(command)
        assert (status, [each["reason"] for each in lines(printed, "refused")]) == (2, [reason])
        said, kept = bench.booted.output("cat said out").splitlines()
        assert said.startswith("gpurip: ")
        assert kept == "older"
    assert bench.gpu.counts().register_accesses == before.register_accesses


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "See --help"),
        ("check scale.rec", "either --key"),
        ("check --key in scale.rec", "in: This is no Ed25519 public key"),
        ("check --secure --cap 1X scale.rec", "--cap takes bytes"),
        ("check --secure --checkpoint -1 scale.rec", "--checkpoint takes a whole number"),
        ("check --secure --preempt 1:2 scale.rec", "--preempt takes"),
        ("check --secure /tmp", "/tmp: This is no ordinary file"),
        ("check --built-in nothing", "nothing: No recording of that name"),
        ("check --built-in outside", "outside: event 46, from unknown:0: The 2 bytes at 0x20fff"),
        ("run --secure scale.rec missing out", "missing: No such file"),
        ("run --secure scale.rec in nowhere/out", "nowhere/out: No such file"),
    ],
)
def test_a_mistake_gets_one_message(bench, arguments, message):
    status, said = bench.booted.run(f"gpurip {arguments} 2>&1 >/dev/null")
    assert (status, said.count("\n")) == (2, 1)
    assert message in said


# These come last, since they leave the board off.


def test_bare_metal_outlasts_a_lost_interrupt_and_a_preemption(bench):
    bundle = bench.bundle("scale.rec", (1, specimen.LONG_JOB, 0))
    printed, status = bench.bare_metal(bundle, "lost-interrupt")
    assert status == 0
    assert bytes.fromhex("".join(each["hex"] for each in lines(printed, "output"))) == OUTPUTS
    assert [(each["job"], each["checkpoint"]) for each in lines(printed, "resume")] == [("2", "1")]
    assert [each["cause"] for each in lines(printed, "divergence")] == ["interrupt"]
    assert (bench.folder / "program").stat().st_size <= 51_200


def test_bare_metal_trusts_only_its_key(bench):
    printed, status = bench.bare_metal(bench.bundle("stranger.rec"))
    assert (status, lines(printed, "refused")) == (2, [{"reason": "stranger"}])
