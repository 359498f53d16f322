# SPDX-License-Identifier: Apache-2.0
"""Decides from the first rows which columns are the clock, and which are each rail's readings."""
