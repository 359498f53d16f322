# SPDX-License-Identifier: Apache-2.0
"""Power traces, captured or imported: listing, viewing, measuring and comparing them."""
