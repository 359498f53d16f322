# SPDX-License-Identifier: Apache-2.0
"""GPURip's experiments. docs/systems/gpurip.md describes them."""
