# SPDX-License-Identifier: Apache-2.0
"""Devices that QEMU lacks, as models in processes of their own. See docs/internals/bridge.md."""

from boardyard_lab.virtual.bridge.bus import Bus
from boardyard_lab.virtual.bridge.device import Device
from boardyard_lab.virtual.bridge.memory import BusError, Ram

__all__ = ["Bus", "BusError", "Device", "Ram"]
