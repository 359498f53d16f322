# SPDX-License-Identifier: Apache-2.0
"""Boards' serial consoles in the browser: one writer, many watchers, and history."""
