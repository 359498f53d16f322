# SPDX-License-Identifier: Apache-2.0
"""Failures at a board, told apart by whose fault they are."""


class LabError(Exception):
    """The lab's own fault, so another attempt may succeed."""


class ImageError(LabError):
    """The image is corrupt, does not fit, does not boot, or is not the one that came up."""
