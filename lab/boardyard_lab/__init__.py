# SPDX-License-Identifier: Apache-2.0
"""Boards: how they are described, reached through labgrid, flashed, metered and emulated."""
