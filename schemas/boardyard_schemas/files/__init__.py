# SPDX-License-Identifier: Apache-2.0
"""Unpacks, decodes and refuses users' files, for the importers of traces and recordings."""
