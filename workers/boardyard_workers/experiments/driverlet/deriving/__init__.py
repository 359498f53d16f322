# SPDX-License-Identifier: Apache-2.0
"""Makes a template of several recorded runs. It needs no board, and knows devices only by maps."""
