# SPDX-License-Identifier: Apache-2.0
"""Transkernel: Linux's device suspend and resume, run on a Cortex-M3 by ARK."""
