# SPDX-License-Identifier: Apache-2.0
"""What is running, what broke and what is new."""
