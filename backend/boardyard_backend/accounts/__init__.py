# SPDX-License-Identifier: Apache-2.0
"""Who may use the lab, and how they prove it."""
