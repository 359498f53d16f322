# SPDX-License-Identifier: Apache-2.0
"""From a frozen report to a paper's files, and back. It knows no database and no HTTP."""
