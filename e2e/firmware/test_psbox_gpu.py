# SPDX-License-Identifier: Apache-2.0
"""psbox's balloons on the GPU, with ncnn and Mesa as both the app and its rival."""

import json

import pytest

# A convolution would take half a minute to compile.
PARAM = "7767517\\n2 2\\nInput data 0 1 data 0=512 1=512 2=4\\nSigmoid out 1 1 data out\\n"
HARNESS = "python3.13 -B -S -s /usr/lib/gpu-stack/harness.py 3>/dev/null 2>said"
LOAD = "echo load ../net 4,512,512"
APP = f"cd /tmp/app && {{ {LOAD}; echo run ../net; }} | {HARNESS}"
RIVAL = f"cd /tmp/rival && {{ {LOAD}; yes run ../net; }} | {HARNESS}"


@pytest.fixture(scope="module")
def booted(boot):
    with boot("gpu") as booted:
        booted.output(
            f"modprobe v3d && mkdir app rival && printf '{PARAM}' >net.param && : >net.bin && "
            "head -c 16777216 /dev/zero >app/inputs && ln app/inputs rival && "
            "cd /sys/devices/system/cpu/cpufreq && echo 1 >boost"
        )
        yield booted


def energy_j(booted):
    booted.output(f"psbox run --hardware gpu --report report -- sh -c '{APP}'", 300)
    return json.loads(booted.output("cat report"))["energy_j"]


def test_a_box_sees_its_own_jobs_and_without_balloons_everyones(booted):
    alone = energy_j(booted)
    booted.output(f"setsid sh -c '{RIVAL}' >/dev/null 2>&1 &")
    booted.output("until [ -e rival/answer ]; do sleep 0.2; done", 200)
    assert energy_j(booted) == pytest.approx(alone, rel=0.05)
    booted.output("echo 0 >/sys/module/psbox/parameters/balloons")
    assert energy_j(booted) > 1.5 * alone > 0
    assert "Oops" not in booted.output("dmesg")
