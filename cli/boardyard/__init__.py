# SPDX-License-Identifier: Apache-2.0
"""The `boardyard` command: set-up, supervision and everyday use of a lab."""
