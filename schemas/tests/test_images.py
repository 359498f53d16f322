# SPDX-License-Identifier: Apache-2.0
import pytest
from pydantic import ValidationError

from boardyard_schemas.images import NewImage


def image(parts, kernel_args=""):
    return NewImage(name="x", parts=dict.fromkeys(parts.split(), "0" * 64), kernel_args=kernel_args)


@pytest.mark.parametrize(
    "parts",
    ["", "kernel", "rootfs", "disk kernel", "kernel rootfs bios", "firmware", "kernel firmware"],
)
def test_parts_that_make_no_image_are_refused(parts):
    with pytest.raises(ValidationError, match="parts"):
        image(parts)


@pytest.mark.parametrize("arguments", ["a=${b}", "a='b'", "a=\\b", "é", "a\nlinux /b", "x" * 257])
def test_kernel_arguments_that_u_boot_would_change_are_refused(arguments):
    with pytest.raises(ValidationError, match="kernel_args"):
        image("kernel initrd", arguments)


@pytest.mark.parametrize("parts", ["disk firmware", "kernel initrd firmware"])
def test_either_layout_may_bring_boot_firmware(parts):
    assert list(image(parts).parts) == parts.split()


def test_only_loose_parts_take_kernel_arguments():
    assert image("kernel rootfs dtb", 'rw a="b c"').kernel_args == 'rw a="b c"'
    with pytest.raises(ValidationError, match="own boot files"):
        image("disk", "rw")
