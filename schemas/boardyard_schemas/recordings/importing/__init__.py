# SPDX-License-Identifier: Apache-2.0
"""Turns other tools' logs into recordings."""
