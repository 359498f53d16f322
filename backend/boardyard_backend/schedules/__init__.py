# SPDX-License-Identifier: Apache-2.0
"""Campaigns that launch by the clock and are compared with their own history."""
