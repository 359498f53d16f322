# SPDX-License-Identifier: Apache-2.0
"""Finds where two recordings really differ."""
