# SPDX-License-Identifier: Apache-2.0
"""Logs, traces and files: receiving them, and reading them back."""
