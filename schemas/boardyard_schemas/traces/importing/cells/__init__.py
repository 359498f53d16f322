# SPDX-License-Identifier: Apache-2.0
"""What one cell or heading says: numbers, stamps, units and names."""
