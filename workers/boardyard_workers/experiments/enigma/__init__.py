# SPDX-License-Identifier: Apache-2.0
"""Enigma: a trustlet's file activity, hidden among sybil file systems."""
