# SPDX-License-Identifier: Apache-2.0
"""How a locked board is operated: labgrid's stock drivers under a strategy of our own."""
