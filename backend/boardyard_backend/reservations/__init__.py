# SPDX-License-Identifier: Apache-2.0
"""People at a board: a reservation waits its turn, and is then a timed lease."""
