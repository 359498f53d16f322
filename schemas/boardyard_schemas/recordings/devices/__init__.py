# SPDX-License-Identifier: Apache-2.0
"""Register maps."""
