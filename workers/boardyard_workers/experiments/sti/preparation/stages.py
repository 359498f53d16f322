# SPDX-License-Identifier: Apache-2.0
"""The course of a preparation: order, then shard layer by layer, then weigh the shards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from boardyard_lab.debian import Progress
from boardyard_workers.experiments.sti.preparation.checkpoint import read_transformer
from boardyard_workers.experiments.sti.preparation.cores import Floats
from boardyard_workers.experiments.sti.preparation.judging import Sample, fit_head, importances
from boardyard_workers.experiments.sti.preparation.narrowing import ordered, repaired
from boardyard_workers.experiments.sti.preparation.packing import Matrices, packed_matrix
from boardyard_workers.experiments.sti.preparation.quantising import Quantised, Quantiser
from boardyard_workers.experiments.sti.preparation.recipe import FULL_BITS, Example, Recipe
from boardyard_workers.experiments.sti.preparation.shard_file import ShardFile
from boardyard_workers.experiments.sti.preparation.source import Source
from boardyard_workers.experiments.sti.preparation.transformer import (
    Batch,
    Layer,
    Sublayer,
    Transformer,
    through,
)
from boardyard_workers.experiments.sti.preparation.vocabulary import Vocabulary

_HELD_OUT_PART = 6
_IMPORTANCE_PART = 24
_LONGEST_INPUT = 128

Versions = Mapping[int, Matrices]
"""By bits."""


def make_shard_file(
    source: Source, examples: Sequence[Example], recipe: Recipe, path: Path, progress: Progress
) -> None:
    progress("Reading the model")
    model = read_transformer(source)
    vocabulary = Vocabulary(source, len(model.embeddings.words))
    if strangers := {example.label for example in examples} - set(range(len(model.labels))):
        fix = "Give the data that it was trained on."
        raise source.refusal(f"It has no class {min(strangers)}, but the data has. {fix}")

    def encode(some: Sequence[Example]) -> tuple[Batch, list[int]]:
        return vocabulary.encode(some, min(_LONGEST_INPUT, len(model.embeddings.positions)))

    kept_back = len(examples) // _HELD_OUT_PART
    model, fitting = _order(model, *encode(examples[kept_back:]), progress)
    batch, labels = encode(examples[:kept_back])
    logits = model.classifier(through(model.layers, model.embeddings(batch), batch), batch)

    with path.open("wb") as file:
        widths = recipe.shard_counts(source.config.heads)
        out = ShardFile(file, model, widths, recipe.fidelities)
        sharder = _Sharder(model, fitting, Sample(batch, logits, labels), widths, recipe, out)
        coarse = [sharder.shard(depth, progress) for depth in range(len(model.layers))]
        importance: list[list[float]] = []
        few, _ = encode(examples[: len(examples) // _IMPORTANCE_PART])
        for changes in importances(model, coarse, few):
            importance.append(changes)
            progress(f"3/3 Weighed the shards of layer {len(importance)} of {len(coarse)}")
        out.finish(vocabulary, importance)


def _order(
    model: Transformer, batch: Batch, labels: list[int], progress: Progress
) -> tuple[Transformer, Sample]:
    hidden, layers = model.embeddings(batch), []
    for depth, layer in enumerate(model.layers):
        progress(f"1/3 Ordering heads and neurons in layer {depth + 1} of {len(model.layers)}")
        sublayers = []
        for sublayer in layer:
            inner = sublayer.activate(hidden, batch)
            sublayers.append(ordered(sublayer, inner, batch))
            hidden = sublayer.norm(sublayer.add_to(hidden, inner))
        layers.append(tuple(sublayers))
    return replace(model, layers=layers), Sample(batch, model.classifier(hidden, batch), labels)


@dataclass
class _Submodel:
    """Hidden states of one width, as deep as the work has come."""

    hidden: Floats
    trials: dict[int, Floats]
    """Of the held-out inputs, by bits."""


class _Sharder:
    def __init__(
        self,
        model: Transformer,
        fitting: Sample,
        held_out: Sample,
        widths: Sequence[int],
        recipe: Recipe,
        out: ShardFile,
    ) -> None:
        self._layers = model.layers
        self._fitting, self._held_out = fitting, held_out
        self._fidelities = recipe.fidelities
        self._out = out
        hidden, trial = model.embeddings(fitting.batch), model.embeddings(held_out.batch)
        self._submodels = {
            width: _Submodel(hidden, dict.fromkeys(self._fidelities, trial)) for width in widths
        }

    def shard(self, depth: int, progress: Progress) -> Layer:
        """Writes the next layer at every width and fidelity, and returns it at the coarsest."""
        layer = self._layers[depth]
        heads = len(layer[0].reader)
        readers: list[Versions] = []
        # The whole width goes first: its sums are what the others are repaired to.
        wanted: list[Floats] = []
        for width, submodel in reversed(self._submodels.items()):
            progress(f"2/3 Sharding layer {depth + 1} of {len(self._layers)}, {width} shards wide")
            narrow, writers = [], []
            for at, whole in enumerate(layer):
                sublayer = whole.with_shards(slice(width))
                inner = sublayer.activate(submodel.hidden, self._fitting.batch)
                summed = sublayer.add_to(submodel.hidden, inner)
                if width == heads:
                    readers.append(self._quantise_reader(sublayer, submodel.hidden))
                    wanted.append(summed)
                else:
                    sublayer = repaired(sublayer, inner, wanted[at] - summed, self._fitting.batch)
                    summed = sublayer.add_to(submodel.hidden, inner)
                submodel.hidden = sublayer.norm(summed)
                narrow.append(sublayer)
                writers.append(self._quantise_writer(sublayer, inner))
            if width == heads:
                self._write_readers(depth, layer, readers)
                coarsest = _at(self._fidelities[0], narrow, readers, writers)
            self._write_submodel(depth, tuple(narrow), readers, writers)
        return coarsest

    def _quantise_reader(self, sublayer: Sublayer, hidden: Floats) -> Versions:
        """All shards' rows have the same inputs, so they go as one matrix."""
        quantiser = Quantiser(sublayer.reader.reshape(1, -1, hidden.shape[1]), hidden[None])
        found = quantiser.at_each(self._fidelities[:-1])
        versions = {bits: each.reshaped(len(sublayer.reader)) for bits, each in found.items()}
        return {**versions, FULL_BITS: sublayer.reader}

    def _quantise_writer(self, sublayer: Sublayer, inner: Floats) -> Versions:
        weights = sublayer.writer.swapaxes(0, 1)
        quantiser = Quantiser(weights, inner.reshape(len(inner), len(weights), -1).swapaxes(0, 1))
        return {**quantiser.at_each(self._fidelities[:-1]), FULL_BITS: weights}

    def _write_readers(self, depth: int, layer: Layer, readers: Sequence[Versions]) -> None:
        for bits in self._fidelities:
            halves = [
                b"".join(
                    packed_matrix(versions[bits], shard, sublayer.reader_bias[shard])
                    for sublayer, versions in zip(layer, readers, strict=True)
                )
                for shard in range(len(layer[0].reader))
            ]
            self._out.add_readers(depth, bits, halves)

    def _write_submodel(
        self, depth: int, layer: Layer, readers: Sequence[Versions], writers: Sequence[Versions]
    ) -> None:
        width = len(layer[0].reader)
        submodel = self._submodels[width]
        for bits, trial in submodel.trials.items():
            halves = [
                b"".join(packed_matrix(versions[bits], shard) for versions in writers)
                for shard in range(width)
            ]
            self._out.add_writers(depth, bits, halves)
            coarse = _at(bits, layer, readers, writers)
            submodel.trials[bits] = through([coarse], trial, self._held_out.batch)
        head = fit_head(self._fitting, submodel.hidden, self._held_out, submodel.trials)
        self._out.add_submodel(depth, layer, head)


def _at(
    bits: int, layer: Sequence[Sublayer], readers: Sequence[Versions], writers: Sequence[Versions]
) -> Layer:
    """The layer with the weights that its shards decode to."""

    def decoded(matrices: Matrices) -> Floats:
        return matrices.weights() if isinstance(matrices, Quantised) else matrices

    return tuple(
        replace(
            sublayer,
            reader=decoded(reader[bits])[: len(sublayer.reader)],
            writer=decoded(writer[bits]).swapaxes(0, 1).copy(),
        )
        for sublayer, reader, writer in zip(layer, readers, writers, strict=True)
    )
