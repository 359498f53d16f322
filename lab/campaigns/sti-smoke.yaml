# SPDX-License-Identifier: Apache-2.0
name: sti-smoke
description: >-
  Prepares DistilBERT in a small way, and checks that each method gives the same answers streamed as
  from memory, and mostly the right ones. The sentences are a model-labelled sample.
experiment: sti
board: {kind: host}
params:
  dataset: sample
  recipe: {widths: [0.5, 1], bits: [4], sentences: 60}
  # Long enough for the whole model on a busy machine, so that no answer depends on its speed.
  deadline_ms: 20000
  flash_mb_s: 800
  tokens: 32
  timed: 4
cases:
  - {method: sti}
  - {method: [load-exec, std-pipeline, preload], bits: 4}
expect:
  accuracy_pct: {min: 90}
