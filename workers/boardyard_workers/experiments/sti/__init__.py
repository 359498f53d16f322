# SPDX-License-Identifier: Apache-2.0
"""STI: the preparation of models, and the experiments of docs/systems/sti-experiment.md."""
