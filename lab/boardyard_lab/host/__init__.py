# SPDX-License-Identifier: Apache-2.0
"""The lab host's own CPU as a board."""
