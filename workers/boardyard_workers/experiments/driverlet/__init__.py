# SPDX-License-Identifier: Apache-2.0
"""Linux's drivers, recorded and replayed in the secure world. See docs/systems/driverlets.md."""
