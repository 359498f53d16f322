# SPDX-License-Identifier: Apache-2.0
"""The models behind the bridged devices of a virtual board."""

from boardyard_lab.virtual.bridge import Device

DEVICES: tuple[type[Device], ...] = ()
"""A device's place here fixes its address and its interrupt, so add new ones at the end."""
