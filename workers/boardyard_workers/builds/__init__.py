# SPDX-License-Identifier: Apache-2.0
"""Telling the lab what this host can build, and building it."""
