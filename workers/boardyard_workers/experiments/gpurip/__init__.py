# SPDX-License-Identifier: Apache-2.0
"""GPURip's experiments. docs/gpurip.md describes them."""
