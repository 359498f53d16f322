# SPDX-License-Identifier: Apache-2.0
"""Meters: streams of power samples on the lab host's monotonic clock."""

from boardyard_lab.meters.protocol import Meter, MeterInfo, SampleBlock

__all__ = ["Meter", "MeterInfo", "SampleBlock"]
