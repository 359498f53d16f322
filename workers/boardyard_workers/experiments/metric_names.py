# SPDX-License-Identifier: Apache-2.0
"""The names of the metrics that the lab derives from phases and samples."""

DURATION = "_duration_s"
POWER, PEAK_POWER, NET_POWER = "_power_w", "_power_peak_w", "_power_net_w"
ENERGY, NET_ENERGY = "_energy_j", "_energy_net_j"
ENERGY_EACH, NET_ENERGY_EACH = "_energy_per_op_j", "_energy_per_op_net_j"
CURRENT, CHARGE = "_current_a", "_charge_c"
PHASE_ENDINGS = (
    *(DURATION, POWER, PEAK_POWER, NET_POWER, CURRENT, CHARGE),
    *(ENERGY, NET_ENERGY, ENERGY_EACH, NET_ENERGY_EACH),
)
"""A metric is a phase's name and one of these. None is the tail of another, so none can collide."""
RAIL_SIGN = "@"
"""Comes before the rail in the name of one rail's metric."""

PERCENTILE_ENDINGS = {"_p50": 50, "_p95": 95, "_p99": 99}
SAMPLE_COUNT = "_samples"
