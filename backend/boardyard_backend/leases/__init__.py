# SPDX-License-Identifier: Apache-2.0
"""Leases: the right of one process to drive some boards, for runs, a person or a check."""
