# SPDX-License-Identifier: Apache-2.0
"""Results for notebooks and for the command line. What is public is named in `boardyard`."""
