# SPDX-License-Identifier: Apache-2.0
"""Which requests a set of driverlet templates can serve, going by their constraints."""
