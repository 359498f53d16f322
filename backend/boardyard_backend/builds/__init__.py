# SPDX-License-Identifier: Apache-2.0
"""Building images on lab hosts, for people and for the campaigns that need them."""
