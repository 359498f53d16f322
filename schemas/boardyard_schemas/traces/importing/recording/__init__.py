# SPDX-License-Identifier: Apache-2.0
"""Writes rows to a trace, finding gaps, bursts and stamps out of order on the way."""
