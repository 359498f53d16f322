# SPDX-License-Identifier: Apache-2.0
"""Finds things across the lab by their words."""
