# SPDX-License-Identifier: Apache-2.0
"""Meters: streams of power, current and voltage. See docs/reference/meters.md."""
