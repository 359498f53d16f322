# SPDX-License-Identifier: Apache-2.0
"""Answers questions about one recording."""
