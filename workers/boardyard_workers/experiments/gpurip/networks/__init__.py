# SPDX-License-Identifier: Apache-2.0
"""Neural networks as ncnn models, their inputs, and what a CPU makes of them."""

from boardyard_workers.experiments.gpurip.networks.classics import BUILTIN, builtin
from boardyard_workers.experiments.gpurip.networks.network import Network, Part, Tensor, from_files

__all__ = ["BUILTIN", "Network", "Part", "Tensor", "builtin", "from_files"]
