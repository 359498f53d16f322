# SPDX-License-Identifier: Apache-2.0
"""Time series in InfluxDB."""
