# SPDX-License-Identifier: Apache-2.0
"""Boards, lab hosts and the link to their agents."""
