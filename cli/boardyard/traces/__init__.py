# SPDX-License-Identifier: Apache-2.0
"""What `boardyard trace` takes from its arguments, and how it prints."""
