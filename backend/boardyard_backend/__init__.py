# SPDX-License-Identifier: Apache-2.0
"""The API, the scheduler and the store: the only part that touches storage."""
