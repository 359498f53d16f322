# SPDX-License-Identifier: Apache-2.0
"""Power files from other tools, made into traces."""
