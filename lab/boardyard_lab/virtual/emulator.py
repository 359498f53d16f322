# SPDX-License-Identifier: Apache-2.0
"""QEMU, its firmware and the activity plugin, and the command line that makes them a board."""

from dataclasses import dataclass
from pathlib import Path

from boardyard_lab.builds import cached_build, run_tool
from boardyard_lab.debian import COMPILERS, EMULATOR, Progress, provide, quietly
from boardyard_lab.inventory import VirtualHardware
from boardyard_lab.virtual.bridge import Device
from boardyard_lab.virtual.devices import DEVICES

_PLUGIN_SOURCES = Path(__file__).with_name("plugin")
_PLUGIN_FLAGS = (
    *("-std=c11", "-O2", "-Wall", "-Wextra", "-Werror"),
    *("-shared", "-fPIC", "-fvisibility=hidden", "-pthread"),
)


@dataclass(frozen=True)
class Emulator:
    qemu: Path
    firmware: Path
    plugin: Path

    def command(
        self,
        hardware: VirtualHardware,
        *,
        disk: Path,
        tftp: Path,
        runner_address: tuple[str, int],
        runner_port: int,
        rings_fd: int,
    ) -> list[str]:
        """The command for a `virt` board whose serial port is standard input and output."""
        host, port = runner_address
        network = f"restrict=on,tftp={qemu_option(tftp)},hostfwd=tcp:{host}:{port}-:{runner_port}"
        return [
            str(self.qemu),
            *("-nodefaults", "-no-user-config", "-display", "none"),
            *("-machine", "virt", "-accel", "tcg,thread=multi", "-cpu", "cortex-a53"),
            *("-smp", str(hardware.cores), "-m", str(hardware.memory_mib)),
            *("-bios", str(self.firmware)),
            *("-chardev", "stdio,id=uart,signal=off", "-serial", "chardev:uart"),
            *("-netdev", f"user,id=net,{network}", "-device", "virtio-net-device,netdev=net"),
            # Flushes need not reach the host's disk: every flash reads the board's disk back.
            *("-drive", f"if=none,id=disk,format=raw,cache=unsafe,file={qemu_option(disk)}"),
            *("-device", "virtio-blk-device,drive=disk"),
            *("-plugin", f"file={qemu_option(self.plugin)},fd={rings_fd}"),
        ]


def prepare(progress: Progress = quietly, devices: tuple[type[Device], ...] = DEVICES) -> Emulator:
    """Fetch QEMU and build the activity plugin and the device models, unless they are cached."""

    def build_plugin(folder: Path) -> None:
        gcc = provide(COMPILERS, progress).program("gcc")
        progress("Building the activity plugin")
        run_tool(
            [gcc, *_PLUGIN_FLAGS, _PLUGIN_SOURCES / "activity.c", "-o", folder / "activity.so"]
        )

    tools = provide(EMULATOR, progress)
    built = cached_build("activity-plugin", [_PLUGIN_SOURCES, *_PLUGIN_FLAGS], build_plugin)
    for device in devices:
        device.build(progress)
    return Emulator(
        qemu=tools.program("qemu-system-aarch64"),
        firmware=tools.file("usr/lib/u-boot/qemu_arm64/u-boot.bin"),
        plugin=built / "activity.so",
    )


def qemu_option(path: Path) -> str:
    return str(path).replace(",", ",,")
