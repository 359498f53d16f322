# SPDX-License-Identifier: Apache-2.0
"""Carrying out one attempt, in a process of its own."""
