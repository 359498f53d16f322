# SPDX-License-Identifier: Apache-2.0
import hashlib
import random
import re

from boardyard_lab.building import firmware_dir
from boardyard_lab.building.kernel import read_options
from boardyard_lab.deadline import Deadline


def test_the_running_kernel_has_what_the_platform_asks_for(booted):
    running = set(booted.output("zcat /proc/config.gz").splitlines())
    asked = read_options(firmware_dir() / "platform/base/kernel.config")
    assert {f"{name}={value}" for name, value in asked.items() if value != "n"} <= running
    assert re.search(r"-lab .* PREEMPT ", booted.output("cat /proc/version"))


def test_it_boots_without_a_complaint(booted):
    assert not re.search(r"WARNING:|BUG:|Call trace", booted.output("dmesg"))
    assert not re.search(rb"modprobe:|mount:|ended with status", booted.console)


def test_only_memory_can_be_written(booted):
    assert "Read-only file system" in booted.run("touch /etc/new")[1]
    booted.output("touch /tmp/a /root/a /run/a /var/a")
    booted.output("su app -c 'touch /tmp/b ~/b'")
    assert "Permission denied" in booted.run("su app -c 'touch /run/b'")[1]


def test_a_stored_file_is_read_from_the_disk_and_cannot_be_changed(booted, tmp_path):
    content = random.Random(1).randbytes(3 << 20)
    (tmp_path / "model").write_bytes(content)
    stored = booted.board.open_store().add(tmp_path / "model", booted.runner, Deadline(120), print)
    read = booted.output(f"dd if={stored} iflag=direct bs=1M 2>/dev/null | sha256sum")
    assert read.split()[0] == hashlib.sha256(content).hexdigest()
    assert "/dev/vda" in booted.output(f"df {stored}")
    assert "Read-only file system" in booted.run(f"echo >{stored}")[1]


def test_events_can_be_traced(booted):
    trace = booted.output(
        "cd /sys/kernel/tracing; echo 1 >events/sched/sched_process_exec/enable; /bin/true; "
        "echo 0 >events/enable; cat trace; echo >trace"
    )
    assert "sched_process_exec: filename=/bin/true" in trace


def test_a_debian_program_takes_the_place_of_an_applet(booted):
    assert "XZ Utils" in booted.output("xz --version")
    assert booted.output("echo there and back | zstd | zstd -d") == "there and back\n"


def test_a_module_loads_by_its_name(booted):
    booted.output("modprobe ina2xx-adc; test -d /sys/bus/i2c/drivers/ina2xx-adc; rmmod ina2xx-adc")


def test_app_is_unprivileged(booted):
    assert booted.output("su app -c id").startswith("uid=1000(app) gid=1000(app)")
    assert "Permission denied" in booted.run("su app -c 'ls /sys/class/hwmon'")[1]
