# SPDX-License-Identifier: Apache-2.0
"""A lease's process: it keeps the lease alive, holds its boards, and does its work."""
