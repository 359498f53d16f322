# SPDX-License-Identifier: Apache-2.0
"""The virtual Raspberry Pi 3: its boot, its disks, and the faults that it can be given."""
