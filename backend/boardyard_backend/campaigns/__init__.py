# SPDX-License-Identifier: Apache-2.0
"""Launching campaigns, concluding them and exporting what they found."""
