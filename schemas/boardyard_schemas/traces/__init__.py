# SPDX-License-Identifier: Apache-2.0
"""Power traces: an append-only file of samples and markers. See docs/trace-format.md."""
