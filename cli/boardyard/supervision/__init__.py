# SPDX-License-Identifier: Apache-2.0
"""A whole lab on one machine: fetching its parts, starting them and keeping them alive."""
