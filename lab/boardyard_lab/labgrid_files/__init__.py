# SPDX-License-Identifier: Apache-2.0
"""labgrid's own files, read by its own loaders. They run code, so never take one from an upload."""
