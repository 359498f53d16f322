# SPDX-License-Identifier: Apache-2.0
"""Campaigns: the file that describes one, its matrix, and its state in a lab."""
