# SPDX-License-Identifier: Apache-2.0
"""Pins, and clean-up by age and quota. It takes files and images, and never a result."""
