# SPDX-License-Identifier: Apache-2.0
"""A person's lease on the lab host: their commands, their keystrokes and live power."""
