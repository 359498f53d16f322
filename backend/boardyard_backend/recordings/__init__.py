# SPDX-License-Identifier: Apache-2.0
"""Recordings, their devices and the lab's signing key.

The library that reads recordings is slow to load, so it is imported where it is first used.
"""
