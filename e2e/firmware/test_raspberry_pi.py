# SPDX-License-Identifier: Apache-2.0
"""The Pi's cards, read by other programs than wrote them, and booted as far as QEMU can."""

import os
import re
import shutil
import struct
from contextlib import closing
from functools import cache

import pexpect
import pytest

from boardyard_lab.building import build_image, firmware_dir, list_images
from boardyard_lab.builds import run_tool
from boardyard_lab.debian import BUILD_TOOLS, COMPILERS, EMULATOR, ToolSet, provide
from boardyard_lab.images import lay_out_disk
from boardyard_lab.inventory import load_inventory
from boardyard_lab.shipped import shipped_dir

READERS = ToolSet(
    name="card-readers",
    packages=("7zip", "dosfstools"),
    programs={"7zz": '"$root/usr/bin/7zz"', "fsck.fat": '"$root/sbin/fsck.fat"'},
)
FIRMWARE = {
    "lab-rpi3": {"bootcode.bin", "start.elf", "fixup.dat"},
    "lab-rpi4": {"start4.elf", "fixup4.dat"},
}
PI3, PI3_PLUS, PI4 = "bcm2837-rpi-3-b.dtb", "bcm2837-rpi-3-b-plus.dtb", "bcm2711-rpi-4-b.dtb"
SUPPLIERS = ("clocks", "dmas", "power-domains", "resets", "vmmc-supply", "vqmmc-supply", "phys")


def tool(toolset, name, *arguments):
    return run_tool([provide(toolset).program(name), *arguments])


class Card:
    def __init__(self, image, folder):
        self.folder = folder
        self.disk = build_image(image, print, print).parts["disk"]
        tool(READERS, "7zz", "x", "-tmbr", f"-o{folder}", self.disk)
        self.fat, self.root = sorted(folder.iterdir())
        self.boot = folder / "boot"
        tool(READERS, "7zz", "x", "-tfat", f"-o{self.boot}", self.fat)
        self.config = dict(re.findall(r"^(\w+)=(.*)", (self.boot / "config.txt").read_text(), re.M))

    def root_file(self, path):
        return tool(COMPILERS, "debugfs", "-R", f"cat {path}", self.root)

    def copy_of(self, disk):
        """QEMU takes only cards whose size is a power of two."""
        copy = shutil.copy(disk, self.folder / "card.img")
        os.truncate(copy, 1 << disk.stat().st_size.bit_length())
        return copy


class Tree:
    def __init__(self, path):
        self.path = path

    def get(self, node, name, kind="s"):
        return tool(BUILD_TOOLS, "fdtget", "-d", "", "-t", kind, self.path, node, name).split()

    def node(self, label):
        return self.get("/__symbols__", label)[0]

    def children(self, node):
        names = tool(BUILD_TOOLS, "fdtget", "-l", self.path, node).split()
        return [f"{node}/{name}" for name in names]

    def is_on(self, node):
        return self.get(node, "status") in ([], ["okay"])

    def suppliers(self, node):
        """What Linux waits for before it probes the node: the first of each kind."""
        labels = tool(BUILD_TOOLS, "fdtget", "-p", self.path, "/__symbols__").split()
        phandles = {cells[0] for kind in SUPPLIERS if (cells := self.get(node, kind, "u"))}
        paths = self._each("s", [("/__symbols__", label) for label in labels])
        owned = self._each("u", [(path, "phandle") for path in paths])
        return {path for path, phandle in zip(paths, owned, strict=True) if phandle in phandles}

    def _each(self, kind, pairs):
        words = [word for pair in pairs for word in pair]
        return tool(BUILD_TOOLS, "fdtget", "-t", kind, self.path, *words).splitlines()


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    return cache(lambda image: Card(image, tmp_path_factory.mktemp(image)))


@pytest.mark.parametrize("image", FIRMWARE)
def test_a_card_has_what_the_pis_boot_rom_looks_for(card, image):
    assert "Untried on hardware" in list_images(firmware_dir())[image]
    card = card(image)
    with card.disk.open("rb") as disk:
        table = list(struct.iter_unpack("<B3xB3xII", disk.read(510)[446:]))
    assert [(status, kind) for status, kind, *_ in table] == [
        (0x80, 0xC),
        (0, 0x83),
        (0, 0),
        (0, 0),
    ]
    assert 512 * sum(table[1][2:]) == card.disk.stat().st_size
    assert "32 bit entries" in tool(READERS, "fsck.fat", "-nv", card.fat)
    tool(COMPILERS, "e2fsck", "-fn", card.root)

    assert (card.config["arm_64bit"], card.config["enable_uart"]) == ("1", "1")
    files = {path.name for path in card.boot.iterdir()}
    assert {*FIRMWARE[image], card.config["kernel"], "LICENCE.txt"} <= files
    kernel = build_image("lab").parts["kernel"]
    assert (card.boot / "kernel8.img").read_bytes() == kernel.read_bytes()


@pytest.mark.parametrize(
    ("image", "tree", "labels", "usb_ethernet"),
    [
        ("lab-rpi3", PI3, ("sdhost", "usb"), (0x0424, 0xEC00)),
        ("lab-rpi3", PI3_PLUS, ("sdhost", "usb"), (0x0424, 0x7800)),
        ("lab-rpi4", PI4, ("emmc2", "genet", "genet_mdio", "pcie0", "reset"), None),
    ],
)
def test_the_kernel_has_a_driver_for_what_the_tree_describes(
    card, image, tree, labels, usb_ethernet
):
    card = card(image)
    tree, kernel = Tree(card.boot / tree), (card.boot / "kernel8.img").read_bytes()

    def is_built_in(node):
        # A driver's table has each name in a field of 128 bytes.
        return any(
            name.encode().ljust(128, b"\0") in kernel for name in tree.get(node, "compatible")
        )

    uart, i2c = tree.node("uart0"), tree.node("i2c1")
    devices = {i2c, *map(tree.node, labels)}
    for node in devices.union(*map(tree.suppliers, {uart, *devices})):
        assert tree.is_on(node), node
        assert is_built_in(node), node
    assert not is_built_in(tree.node("hdmi0" if "emmc2" in labels else "hdmi"))
    if usb_ethernet:
        assert struct.pack("<HHH", 3, *usb_ethernet) in kernel  # a usb_device_id

    assert tree.get("/chosen", "stdout-path") == ["serial0:115200n8"]
    assert tree.get("/aliases", "serial0") == [uart]
    assert tree.get(uart, "pinctrl-0", "u") == tree.get(tree.node("uart0_gpio14"), "phandle", "u")
    assert tree.is_on(uart)
    assert not tree.is_on(tree.node("uart1"))
    assert "arm,pl011" in tree.get(uart, "compatible")
    assert b"uart-pl011\0" in kernel

    [monitor] = tree.children(i2c)
    [chip] = tree.get(monitor, "compatible")
    assert tree.get(monitor, "reg", "x") == [monitor.partition("monitor@")[2]]
    release = re.search(rb"Linux version (\S+)", kernel)[1].decode()
    aliases = card.root_file(f"/usr/lib/modules/{release}/modules.alias")
    assert set(re.findall(rf"C{chip} (\w+)", aliases)) == {"ina2xx", "ina2xx_adc"}
    assert "ina2xx" in card.root_file("/etc/modules").split()


def start_qemu(*arguments):
    qemu = provide(EMULATOR).program("qemu-system-aarch64")
    options = ["-nodefaults", "-display", "none", "-serial", "stdio", *map(str, arguments)]
    return closing(pexpect.spawn(str(qemu), options, timeout=120, encoding="latin-1"))


def usb_disk(controller, path):
    return [
        *("-drive", f"if=none,id=on-{controller},format=raw,readonly=on,file={path}"),
        *("-device", f"{controller},id={controller}"),
        *("-device", f"usb-storage,bus={controller}.0,drive=on-{controller}"),
    ]


def log_in_and_run(console, command):
    console.expect("login: ")
    console.sendline("root")
    console.expect("# ")
    console.sendline(f"{command}; echo the' 'end")
    console.expect("the end")
    return console.before


def test_the_pi_3s_kernel_boots_from_its_card_and_passes_the_labs_check(card):
    """QEMU takes the place of the Pi's firmware, which loads these three files."""
    card = card("lab-rpi3")
    flashed = lay_out_disk({"disk": card.disk}, image_id="pi", console="ttyAMA0")
    with start_qemu(
        *("-machine", "raspi3b", "-drive", f"if=sd,format=raw,file={card.copy_of(flashed.path)}"),
        *("-kernel", card.boot / card.config["kernel"], "-dtb", card.boot / PI3),
        *("-append", (card.boot / "cmdline.txt").read_text().strip()),
    ) as console:
        said = log_in_and_run(
            console, f"cat /sys/bus/i2c/devices/*-0040/name; {flashed.identity.probe}"
        )
    assert re.search(r"^ina219\r", said, re.M)
    flashed.identity.check(said)


def test_the_pi_4s_image_boots_from_usb_by_the_inventorys_commands(card):
    """QEMU has no Pi 4. `virt` has what this takes of one: U-Boot 2023.01, and USB on PCIe."""
    card = card("lab-rpi4")
    boards = load_inventory(shipped_dir("inventory") / "raspberry-pi/boards.yaml").boards
    [uboot] = [board.bootloader for board in boards if board.kind == "rpi4"]
    own = (card.boot / card.config["kernel"]).read_bytes()
    for text in (uboot.prompt, uboot.autoboot, uboot.boot_command.removeprefix("run ")):
        assert text.encode() in own

    flashed = lay_out_disk({"disk": card.disk}, image_id="pi", console="ttyAMA0")
    with start_qemu(
        *("-machine", "virt", "-cpu", "cortex-a72", "-m", 512),
        *("-bios", provide(EMULATOR).file("usr/lib/u-boot/qemu_arm64/u-boot.bin")),
        # QEMU's U-Boot drives only EHCI and our kernel only xHCI, so each gets the disk its way.
        *usb_disk("usb-ehci", flashed.path),
        *usb_disk("qemu-xhci", flashed.path),
        *("-netdev", "user,id=net,restrict=on", "-device", "virtio-net-device,netdev=net"),
    ) as console:
        console.expect(uboot.autoboot)
        console.sendline("")
        console.expect("\n=> ")
        console.sendline(uboot.boot_command)
        flashed.identity.check(log_in_and_run(console, flashed.identity.probe))
