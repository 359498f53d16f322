# SPDX-License-Identifier: Apache-2.0
"""The command line's arguments and help. The work is done elsewhere."""
