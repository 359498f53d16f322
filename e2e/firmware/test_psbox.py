# SPDX-License-Identifier: Apache-2.0
"""psbox on a virtual board: its interface, apps that misbehave, and the module's life."""

import json
from pathlib import Path

import pytest

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import COMPILERS, provide
from boardyard_lab.shipped import shipped_dir

SPIN = "sh -c 'while :; do :; done'"
WORK = "sh -c 'head -c 1500000 /dev/zero | sha256sum > /dev/null'"
SENSOR = "/sys/module/board_meter/parameters/cpu"


@pytest.fixture(scope="module")
def client(booted, tmp_path_factory):
    psbox, program = shipped_dir("firmware") / "psbox", tmp_path_factory.mktemp("c") / "client"
    sources = [Path(__file__).with_name("psbox_client.c"), psbox / "lib/psbox.c"]
    flags = ["-D_GNU_SOURCE", "-O1", "-Wall", "-Werror", "-static", "-s", f"-I{psbox}/include"]
    run_tool([provide(COMPILERS).program("aarch64-linux-gnu-gcc"), *flags, *sources, "-o", program])
    booted.runner.put(program, "/tmp/client", executable=True)
    return lambda case: booted.output(f"su app -c '/tmp/client {case}'")


@pytest.fixture(autouse=True)
def nothing_is_left_behind(booted):
    yield
    # The module goes only once every box and member has, so this also finds leaks.
    booted.output("for try in $(seq 50); do rmmod psbox && exit; sleep 0.1; done; false")
    booted.output("modprobe psbox")
    log = booted.output("dmesg")
    assert [word for word in ("BUG", "WARNING", "Call trace") if word in log] == [], log


def report(booted, command):
    return json.loads(booted.output(f"psbox run --report /dev/stdout -- {command}"))


def test_samples_are_timestamped_and_follow_what_the_app_does(client):
    idle_w, busiest_w, energy_j = map(float, client("samples").split())
    # Two cores draw 0.06 W asleep, and one at 200 MHz adds 0.39 W.
    assert 0.06 <= idle_w < 0.09
    assert busiest_w > 0.3
    assert 0.005 < energy_j < 0.1


@pytest.mark.parametrize("case", ["inside", "limits", "threads", "children"])
def test_the_librarys_rules(client, case):
    assert client(case) == ""


def test_the_boards_own_meter_is_for_root_alone(booted):
    reading = "cat /sys/devices/platform/*meter/hwmon/hwmon0/power3_input"
    assert int(booted.output(reading)) == pytest.approx(390_000, abs=10)
    assert booted.run(f"su app -c '{reading}'")[0] != 0


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("run -- sh -c 'exit 7'", 7, " J in "),
        ("run -- sh -c 'kill -9 $$'", 137, " J in "),
        ("run -- nothing-of-the-name", 127, "Cannot run nothing-of-the-name"),
        ("run", 2, "Give a command"),
        ("run --hardware gpu,dsp true", 2, "not 'gpu,dsp'"),
        ("run --hardware cpu, true", 2, "not 'cpu,'"),
        ("run --hardware gpu true", 0, "0.0000 J in "),
        ("run --period-us 1e3 true", 2, "from 100 to 20000"),
        ("run --samples /no/such true", 2, "Cannot write /no/such"),
        ("run --hardware net true", 125, "psbox attach"),
        ("attach nothing0", 2, "no interface 'nothing0'"),
    ],
)
def test_the_command_passes_statuses_on_and_explains_its_own(booted, command, status, message):
    ended, printed = booted.run(f"psbox {command}")
    assert (ended, message in printed) == (status, True), printed


def share_of_a_rival(booted, app):
    """The part of one core that a spinning task gets beside another and `app`, by the kernel."""
    script = f"""
        taskset 1 {SPIN} & first=$!; taskset 2 {SPIN} & second=$!
        setsid psbox run -- {app} 2> /dev/null & box=$!
        sleep 1
        used() {{ cut -d' ' -f1 /proc/uptime; cut -d' ' -f14,15 /proc/$first/stat; }}
        used; sleep 2; used
        kill -0 $box && kill -9 $first $second -$box"""
    start_s, *before, end_s, user, system = map(float, booted.output(script).split())
    return (user + system - sum(before)) / 100 / (end_s - start_s)


@pytest.mark.parametrize(
    "app",
    [
        SPIN,
        "sh -c 'for i in $(seq 30); do while :; do :; done & done; wait'",
        "sh -c 'while :; do /bin/true; done'",
        "dd if=/dev/urandom of=/dev/null bs=64M",
    ],
    ids=["spins", "forks spinners", "forks without end", "spins in the kernel"],
)
def test_no_app_starves_the_others(booted, app):
    # A box counts for two tasks at most, so the two rivals are owed half of the time.
    assert share_of_a_rival(booted, app) > 0.35


def test_boxes_killed_at_any_moment_leave_no_core_held(booted):
    booted.output(f"""
        for pause in 0.01 0.05 0.2 0.3 0.35 0.4 0.45; do
            setsid psbox run -- {SPIN} & one=$!; setsid psbox run -- {SPIN} & other=$!
            sleep $pause; kill -9 $one $other; kill -9 -$one -$other 2> /dev/null; wait
        done; sleep 0.3""")
    # Starting these commands takes 0.4 s of a core at the lowest clock, so watch for much longer.
    idle = "cut -d' ' -f1,2 /proc/uptime"
    start_s, before_s, end_s, after_s = map(
        float, booted.output(f"{idle}; sleep 5; {idle}").split()
    )
    assert after_s - before_s > 1.7 * (end_s - start_s)


def test_an_app_outlives_its_box_as_an_ordinary_task_and_the_module_waits_for_both(booted):
    policy = booted.output("""
        psbox run -- sh -c 'echo $$ > pid; while :; do :; done' & sleep 1
        ! rmmod psbox 2> /dev/null || exit
        kill -9 $!; sleep 0.3; rmmod psbox && modprobe psbox || exit
        cut -d' ' -f3,41 /proc/$(cat pid)/stat; kill -9 $(cat pid)""")
    assert policy.split()[-2:] == ["R", "0"]


def test_a_box_has_a_frequency_of_its_own(booted):
    # Starting `sleep` would be work enough to raise the frequency.
    pause = "read -t 0.2 <> silence"
    watch = f"sh -c 'for i in 1 2 3 4 5; do {pause}; read -r khz < $0; echo $khz; done'"
    booted.output("mkfifo silence")
    now = f"{watch} /sys/devices/system/cpu/cpufreq/policy0/scaling_cur_freq"
    script = f"{SPIN} & sleep 0.3; {now}; psbox run --report /dev/null -- {now}; kill $!"
    khz = [int(word) for word in booted.output(script).split()]
    assert (max(khz[:5]), min(khz[5:])) == (200_000, 50_000)


@pytest.mark.parametrize(
    "files",
    [{"power1_input": 2_500_000}, {"in_power2_raw": 1000, "in_power2_scale": "2.500000000"}],
)
def test_a_sensor_can_stand_for_the_meter(booted, files):
    booted.output("; ".join(f"echo {value} > {name}" for name, value in files.items()))
    try:
        booted.output(f"echo /tmp/{next(iter(files))} > {SENSOR}")
        seen = report(booted, WORK)
        booted.output(f"echo /tmp/missing > {SENSOR}")
        assert "Nothing meters" in booted.run("psbox run true")[1]
    finally:
        booted.output(f"echo > {SENSOR}")
    assert seen["energy_j"] / seen["held_s"] == pytest.approx(2.5, rel=0.001)


def test_a_sender_that_is_killed_or_loses_its_interface_holds_nobody_up(booted):
    send = "psbox run --hardware net -- nc 10.9.0.2 9000 < /dev/zero"
    printed = booted.output(f"""
        far-end true && psbox attach radio0 || exit
        setsid far-end nc -ll -p 9000 -e dd of=/dev/null & server=$!
        setsid {send} & sleep 1; ping -c 2 -i 0.1 10.9.0.2 || exit
        kill -9 -$!; ping -c 2 -i 0.1 10.9.0.2 || exit
        {send} & sleep 1; psbox detach radio0; ping -c 2 -i 0.1 10.9.0.2 || exit
        kill $!; wait $!; kill -9 -$server""")
    assert printed.count(" 0% packet loss") == 3
    assert "psbox attach" in printed
