# SPDX-License-Identifier: Apache-2.0
"""What Linux says of the lab host's processor and file systems."""

import os
import platform
import re
from functools import cache
from pathlib import Path

_IN_MEMORY = ("tmpfs", "ramfs", "devtmpfs", "rootfs")
_REMOTE = ("nfs", "nfs4", "cifs", "smb3", "9p", "virtiofs", "ceph", "lustre", "fuse")


@cache
def cpu_model() -> str:
    """Arm's kernels give no name, only the numbers of the maker and the part."""
    lines = Path("/proc/cpuinfo").read_text(errors="replace").splitlines()
    facts = {
        key.strip(): " ".join(text.split()) for key, _, text in (x.partition(":") for x in lines)
    }
    numbers = [
        f"{key} {facts[f'CPU {key}']}" for key in ("implementer", "part") if f"CPU {key}" in facts
    ]
    return facts.get("model name") or ", ".join([platform.machine(), *numbers])


def is_on_disk(path: Path) -> bool:
    """Whether it is, or would be, on a disk of this machine: not in memory, nor on a server."""
    place, longest, kind = path.resolve(), -1, ""
    for line in Path("/proc/self/mounts").read_bytes().splitlines():
        _, escaped, file_system, *_ = line.split(b" ")
        spelt = re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), escaped)
        mount = Path(os.fsdecode(spelt))
        if place.is_relative_to(mount) and len(mount.parts) >= longest:  # later ones lie on top
            longest, kind = len(mount.parts), os.fsdecode(file_system)
    return kind.partition(".")[0] not in (*_IN_MEMORY, *_REMOTE)
