# SPDX-License-Identifier: Apache-2.0
"""Whether boards can be trusted with runs: checks, quarantine and maintenance."""
