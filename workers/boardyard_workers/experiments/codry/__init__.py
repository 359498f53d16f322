# SPDX-License-Identifier: Apache-2.0
"""CoDry: a GPU in the secure world, recorded by a driver that runs in the cloud."""
