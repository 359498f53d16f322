# SPDX-License-Identifier: Apache-2.0
"""SQL for all state, and files for all bulk."""
