# SPDX-License-Identifier: Apache-2.0
"""Tables and logs that are text, however they were saved."""
