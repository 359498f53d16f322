# SPDX-License-Identifier: Apache-2.0
"""The pieces of Debian that the stock image is made of."""

import json
import lzma
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

from boardyard_lab.builds import cached_build
from boardyard_lab.debian.archive import Archive, Progress
from boardyard_lab.errors import LabError

SUITE = "trixie"
KERNEL_SERIES = "6.12"
# In the order of loading: each needs only those before it.
MODULES = (
    *("virtio_mmio", "virtio_blk", "failover", "net_failover", "virtio_net"),
    *("crc16", "crc32c_generic", "mbcache", "jbd2", "ext4"),
)
# Not in the image. With these, tests give a virtual board an I2C bus and real sensor drivers.
SENSOR_MODULES = (
    *("usb-common", "usbcore", "usbip-core", "vhci-hcd", "i2c-tiny-usb"),
    *("industrialio", "kfifo_buf", "ina2xx-adc", "ltc4151"),
)


def fetch_stock_sources(progress: Progress) -> Path:
    """A folder of `kernel`, `busybox`, each module's `NAME.ko`, and `sources.json`."""
    inputs = [SUITE, KERNEL_SERIES, *MODULES, *SENSOR_MODULES]
    return cached_build("stock-sources", inputs, lambda folder: _fetch(folder, progress))


def _fetch(folder: Path, progress: Progress) -> None:
    archive = Archive(SUITE, "arm64")
    index = archive.index(progress)
    kernel = index.package(index.package("linux-image-arm64").depends[0][0])
    if not kernel.version.startswith(f"{KERNEL_SERIES}."):
        raise LabError(f"Debian {SUITE} offers Linux {kernel.version}, not {KERNEL_SERIES}.")
    busybox = index.package("busybox-static")
    debs = archive.download([kernel, busybox], folder / "debs", progress)

    progress("Unpacking the kernel")
    modules = {f"{name}.ko": rf".*/{name}\.ko(\.xz)?" for name in (*MODULES, *SENSOR_MODULES)}
    _extract(debs[kernel.name], {"kernel": r"\./boot/vmlinuz-.*", **modules}, folder)
    _extract(debs[busybox.name], {"busybox": r".*/bin/busybox"}, folder)
    shutil.rmtree(folder / "debs")
    sources = {each.name: each.record for each in (kernel, busybox)}
    (folder / "sources.json").write_text(json.dumps(sources, indent=1))


def _extract(deb: Path, patterns: dict[str, str], folder: Path) -> None:
    """Save the file that matches each pattern under the pattern's key, and unpack no others."""
    missing = dict(patterns)
    command = ["dpkg-deb", "--fsys-tarfile", str(deb)]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as unpacker,
        tarfile.open(fileobj=unpacker.stdout, mode="r|", bufsize=1 << 16) as tar,
    ):
        for member in tar:
            name = next((n for n in missing if re.fullmatch(missing[n], member.name)), None)
            if name and member.isfile() and (content := tar.extractfile(member)):
                data = content.read()
                is_packed = member.name.endswith(".xz")
                (folder / name).write_bytes(lzma.decompress(data) if is_packed else data)
                del missing[name]
    if missing:
        raise LabError(f"Debian's {deb.stem} no longer holds {', '.join(missing)}.")
