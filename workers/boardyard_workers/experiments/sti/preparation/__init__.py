# SPDX-License-Identifier: Apache-2.0
"""Turns a BERT or DistilBERT classifier into a shard file. docs/systems/sti.md says how."""

import json
from collections.abc import Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from boardyard_lab.builds import Input, kept_build
from boardyard_lab.debian import Progress, quietly
from boardyard_workers.experiments.sti.preparation.recipe import Example, PreparationError, Recipe
from boardyard_workers.experiments.sti.preparation.source import describe, locate

__all__ = ["Example", "PreparationError", "Recipe", "class_names", "prepare"]

_FILE_NAME = "model.sti"


def class_names(model: str) -> list[str]:
    """By number. Hugging Face leaves them out of a model that has two and never named them."""
    names = describe(model).config.id2label
    return [names.get(number, f"LABEL_{number}") for number in range(max(len(names), 2))]


def prepare(
    model: str, examples: Sequence[Example], recipe: Recipe, progress: Progress = quietly
) -> Path:
    """`model` is a folder or a name on the hub, and `examples` are training data.

    The file is cached by the content of these, and of this package.
    """
    source = locate(model, progress)
    chosen = recipe.choose(examples)

    def build(folder: Path) -> None:
        # It brings SciPy and the tokenizers, which most processes of a worker never need.
        from boardyard_workers.experiments.sti.preparation.stages import make_shard_file

        try:
            with threadpool_limits(1):  # cores.py says why
                make_shard_file(source, chosen, recipe, folder / _FILE_NAME, progress)
        except OSError as error:
            raise PreparationError(f"Cannot write the shard file: {error}.") from error

    code = sorted(Path(__file__).parent.glob("*.py"))
    inputs: list[Input] = [*source.files, json.dumps(chosen), recipe.model_dump_json(), *code]
    return kept_build("shards", inputs, build) / _FILE_NAME
