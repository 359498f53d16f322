# SPDX-License-Identifier: Apache-2.0
"""Giving boards to runs, and waking the workers."""
