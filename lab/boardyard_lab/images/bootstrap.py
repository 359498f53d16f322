# SPDX-License-Identifier: Apache-2.0
"""Getting the runner onto any booted Linux, with nothing but its shell, dd and sha256sum."""

import hashlib

from boardyard_lab.runner.program import PATH_ON_BOARD

RUNNER_IN_IMAGE = "boardyard-runner"
"""Where an image may carry a copy, relative to its root."""

RUNNER_BLOCK = 1 << 16

MOUNT_KERNEL_FOLDERS = (
    "[ -e /proc/self ] || { mkdir -p /proc; mount -t proc proc /proc; }; "
    "[ -e /sys/block ] || { mkdir -p /sys; mount -t sysfs sys /sys; }; "
    "grep -q devtmpfs /proc/mounts || mount -t devtmpfs dev /dev"
)


def bootstrap_command(runner: bytes, disk_offset: int) -> str:
    """One line that copies the runner from the image, or else from whichever disk has it.

    `disk_offset` is a multiple of RUNNER_BLOCK, and `runner` is padded to one.
    """
    digest = hashlib.sha256(runner).hexdigest()[:32]
    place = f"skip={disk_offset // RUNNER_BLOCK}"
    return (
        f"({MOUNT_KERNEL_FOLDERS}; r={PATH_ON_BOARD}; "
        "mkdir -p ${r%/*} 2>/dev/null || { mount -t tmpfs tmp /tmp; mkdir -p ${r%/*}; }; "
        f'take() {{ dd of=$r.new bs={RUNNER_BLOCK} count={len(runner) // RUNNER_BLOCK} "$@" '
        f"2>/dev/null && sha256sum $r.new | grep -q ^{digest} && "
        "chmod 755 $r.new && mv $r.new $r && exit; }; "
        f"take if=/{RUNNER_IN_IMAGE}; "
        f"for d in /sys/block/*; do take if=/dev/${{d##*/}} {place}; done; "
        'echo "Cannot copy the runner from any disk to /tmp."; exit 1)'
    )


def pad_runner(program: bytes) -> bytes:
    """Whole blocks, which dd copies quickly. A program does not mind zeros at its end."""
    return program + bytes(-len(program) % RUNNER_BLOCK)
