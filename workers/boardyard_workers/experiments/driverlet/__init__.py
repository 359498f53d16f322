# SPDX-License-Identifier: Apache-2.0
"""Driverlets: record Linux's drivers, replay them in the secure world. See docs/driverlets.md."""
