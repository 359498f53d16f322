# SPDX-License-Identifier: Apache-2.0
"""STI beside onnxruntime int8, on SST-2's dev set. See docs/systems/sti.md."""

import json
import logging
import platform
import random
import statistics
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3]))

import numpy as np
import peer
from e2e.harness.onnx_bert import logits_of
from ours import Sti
from tokenizers import BertWordPieceTokenizer

from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments.sti.datasets import load_dataset
from boardyard_workers.experiments.sti.inputs import examples_of
from boardyard_workers.experiments.sti.preparation import PreparationError, Recipe, prepare
from boardyard_workers.experiments.sti.preparation.source import locate
from boardyard_workers.experiments.sti.program import build_program

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
SUBMODELS = {"full": (6, 12, 2.8), "half": (6, 6, 2.9), "small": (5, 3, 3.25)}
"""Depth, width and mean bits: about as many as the bounds on a cold start leave time to read."""
FLASH_MB_S = 80
COLD_STARTS = 60
BLOCK = 25
"""Sentences in a turn: enough for each side to have the CPU's caches to itself."""


def say(line):
    print(line, file=sys.stderr, flush=True)


def ratio(ours, theirs):
    return statistics.median(a / b for a, b in zip(ours, theirs, strict=True))


class Bench:
    def __init__(self, folder):
        train, dev = examples_of(load_dataset("sst2"), MODEL)
        self.sti = Sti(build_program(platform.machine(), say), prepare(MODEL, train, Recipe(), say))
        self.plans = {name: self.sti.plan(*size) for name, size in SUBMODELS.items()}
        self.source = locate(MODEL, say)
        tokenizer = BertWordPieceTokenizer(str(self.source.vocabulary))
        self.texts, self.labels = [each.text for each in dev], [each.label for each in dev]
        self.encodings = [tokenizer.encode(text) for text in self.texts]
        # The peer's settings are chosen on whole sentences of the training set.
        sentences = [each.text for each in train if each.text.rstrip().endswith(" .")]
        self.practice = [tokenizer.encode(text) for text in sentences[:60]]
        self.settings = peer.settings(self.source.folder, folder)

    def accuracy_pct(self, labels):
        return 100 * np.mean(np.array(labels) == self.labels)

    def exactness(self):
        say("Comparing tokens, and logits at 32 bits")
        tokens = self.sti.lines("tokenize", texts=self.texts)
        answers = self.sti.lines("classify", "--plan", "6x12@32", "--resident", texts=self.texts)
        session = peer.float_session(self.source.folder)
        wanted = np.array([logits_of(session, each) for each in self.encodings])
        return {
            "token_mismatches": sum(
                a["ids"] != b.ids for a, b in zip(tokens, self.encodings, strict=True)
            ),
            "max_logit_error": np.abs([each["logits"] for each in answers[1:-1]] - wanted).max(),
            "float_accuracy_pct": self.accuracy_pct(wanted.argmax(axis=1)),
        }

    def warm(self, threads, plans):
        """`plans` has the command's options by name."""

        def trial(setting):
            session = setting.session(threads)
            return lambda encoding: peer.warm_ms(session, encoding)[0]

        best = peer.quickest(self.settings, trial, self.practice)
        say(f"Warm. Threads: {threads}. onnxruntime has {best}")
        session, theirs, ours = best.session(threads), [], {name: [] for name in plans}
        with ExitStack() as stack:
            asking = {
                name: stack.enter_context(
                    self.sti.started(*words, "--resident", "--threads", threads)
                )
                for name, words in plans.items()
            }
            for start in range(0, len(self.texts), BLOCK):
                block = slice(start, start + BLOCK)
                for name, ask in asking.items():
                    ours[name] += map(ask, self.texts[block])
                theirs += [peer.warm_ms(session, each) for each in self.encodings[block]]
        peer_ms, peer_labels = zip(*theirs, strict=True)
        figures = {
            "peer_warm_ms": statistics.median(peer_ms),
            "peer_accuracy_pct": self.accuracy_pct(peer_labels),
        }
        for name, answers in ours.items():
            times_ms = [each["latency_ms"] for each in answers]
            figures[f"{name}_warm_ms"] = statistics.median(times_ms)
            figures[f"{name}_warm_ratio"] = ratio(times_ms, peer_ms)
            figures[f"{name}_accuracy_pct"] = self.accuracy_pct([each["label"] for each in answers])
        return figures

    def cold(self):
        best = peer.quickest(
            self.settings, lambda each: peer.ColdStart(each, FLASH_MB_S).ms, self.practice[:7]
        )
        say(f"Cold, at {FLASH_MB_S} MB/s. onnxruntime has {best}")
        start, theirs, ours = peer.ColdStart(best, FLASH_MB_S), [], {n: [] for n in self.plans}
        for at in random.Random(1).sample(range(len(self.texts)), COLD_STARTS):
            theirs.append(start.ms(self.encodings[at]))
            for name, plan in self.plans.items():
                ours[name].append(self.sti.cold_ms(plan, self.texts[at], FLASH_MB_S))
        figures = {"peer_cold_ms": statistics.median(theirs), "peer_read_mb": start.bytes / 1e6}
        for name, times_ms in ours.items():
            figures[f"{name}_cold_ms"] = statistics.median(times_ms)
            figures[f"{name}_cold_ratio"] = ratio(times_ms, theirs)
        return figures

    def streaming(self):
        """Unpaced, so that reading is as far ahead as it ever gets. The planner's own plan too."""
        say("Streaming")
        planned = self.sti.lines("plan", "--flash-mb-s", FLASH_MB_S)[0]["plan"]["spec"]
        peaks = {
            name: self.sti.lines("classify", "--plan", plan, texts=self.texts)[-1]["peak_rss_bytes"]
            for name, plan in (self.plans | {"planned": planned}).items()
        }
        peaks["streaming"] = max(peaks.values())
        return {f"{name}_peak_rss_mib": peak / 2**20 for name, peak in peaks.items()}


def main():
    logging.disable(logging.WARNING)  # the quantiser's advice is for graphs that are not fused yet
    with tempfile.TemporaryDirectory(prefix="boardyard-bench-") as folder:
        bench = Bench(Path(folder))
        kernels = bench.sti.lines("info")[0]["kernels"]
        say(f"Kernels: {kernels[0]}")
        plans = {name: ("--plan", plan) for name, plan in bench.plans.items()}
        lesser = {f"full_{each}": (*plans["full"], "--kernels", each) for each in kernels[1:-1]}
        figures = bench.exactness() | bench.warm(1, plans | lesser) | bench.cold()
        on_two = bench.warm(2, plans)
        figures |= {f"two_threads_{name}": on_two[name] for name in on_two if "warm" in name}
        figures |= bench.streaming() | {"sentences": len(bench.texts)}
    print(json.dumps({name: float(f"{value:.4g}") for name, value in figures.items()}))


try:
    main()
except (BadInputError, PreparationError) as error:
    say(error)
    sys.exit(2)
