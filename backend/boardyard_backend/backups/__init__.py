# SPDX-License-Identifier: Apache-2.0
"""A whole lab in one file, and back. docs/reference/storage.md gives the format."""
