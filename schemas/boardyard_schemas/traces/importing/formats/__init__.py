# SPDX-License-Identifier: Apache-2.0
"""Binary formats, and the habits of particular instruments."""
