# SPDX-License-Identifier: Apache-2.0
"""Recordings of a driver's dealings with its device. See docs/reference/recordings.md."""
