# SPDX-License-Identifier: Apache-2.0
"""How a locked board is operated: labgrid's drivers, under our strategy or the user's own."""
