# SPDX-License-Identifier: Apache-2.0
"""A user's events as CSV files, and their results as one."""
