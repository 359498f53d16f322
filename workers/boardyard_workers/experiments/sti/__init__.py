# SPDX-License-Identifier: Apache-2.0
"""STI: the preparation of models, and the experiments that docs/sti-experiment.md describes."""
