# SPDX-License-Identifier: Apache-2.0
"""Large files on a board's own disk."""
