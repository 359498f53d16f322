# SPDX-License-Identifier: Apache-2.0
"""Recordings at the terminal and in notebooks."""
