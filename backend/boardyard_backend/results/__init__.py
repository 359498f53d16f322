# SPDX-License-Identifier: Apache-2.0
"""Reads runs from the store for the analysis, and serves its answers."""
