# SPDX-License-Identifier: Apache-2.0
"""TrustShadow: unmodified Linux programs in the secure world, shielded from Linux."""
