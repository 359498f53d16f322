# SPDX-License-Identifier: Apache-2.0
"""Virtual boards that have no boot loader, and whose disks the daemon reaches from outside."""
