# SPDX-License-Identifier: Apache-2.0
"""The full GPU stack on a board, and turning what its driver logs into recordings."""

from boardyard_workers.experiments.gpurip.recording.stack import FullStack, Inferences

__all__ = ["FullStack", "Inferences"]
