# SPDX-License-Identifier: Apache-2.0
"""TrustShadow's manifests, as docs/formats/manifest-format.md lays them out."""
