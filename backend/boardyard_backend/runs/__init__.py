# SPDX-License-Identifier: Apache-2.0
"""Runs and the life of an attempt."""
