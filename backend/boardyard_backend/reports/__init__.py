# SPDX-License-Identifier: Apache-2.0
"""Reports: named tables and figures, each frozen with a copy of its runs."""
