# SPDX-License-Identifier: Apache-2.0
"""The ways of putting an image on a board's disk."""
