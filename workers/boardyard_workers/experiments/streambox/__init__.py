# SPDX-License-Identifier: Apache-2.0
"""StreamBox-TZ: stream analytics with its data plane in TrustZone."""
