# SPDX-License-Identifier: Apache-2.0
"""The models behind the bridged devices of a virtual board."""

from boardyard_lab.virtual.bridge import Device
from boardyard_lab.virtual.devices.clock import Clock
from boardyard_lab.virtual.devices.gpu import V3d
from boardyard_lab.virtual.devices.meter import Meter
from boardyard_lab.virtual.devices.radio import Radio

DEVICES: tuple[type[Device], ...] = (Clock, Radio, Meter, V3d)
"""A device's place here fixes its address and its interrupt, so add new ones at the end."""
