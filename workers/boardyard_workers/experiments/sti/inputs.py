# SPDX-License-Identifier: Apache-2.0
"""From a model's name and a data set's to a shard file and the sentences to try it on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from boardyard_schemas.problems import BadInputError, suggest
from boardyard_workers.experiments import CheckFailedError, Preparing, Show
from boardyard_workers.experiments.sti.datasets import load_dataset
from boardyard_workers.experiments.sti.datasets.rows import DataSet, Row, refusal
from boardyard_workers.experiments.sti.params import PrepareParams
from boardyard_workers.experiments.sti.preparation import Example, PreparationError, prepare
from boardyard_workers.experiments.sti.preparation.source import describe

_GLUE_CLASSES = (("entailment", "not_entailment"), ("entailment", "neutral", "contradiction"))


@dataclass(frozen=True)
class Inputs:
    shard_file: Path
    dev: Sequence[Example]


def prepare_inputs(context: Preparing, params: PrepareParams) -> Inputs:
    """As steps of a run. Only training rows reach the preparation."""
    with _step(context, "Read the data set") as show:
        data = load_dataset(params.dataset)
        train, dev = examples_of(data, params.model)
        show(f"{len(train):,} training and {len(dev):,} evaluation rows from {data.source}")
    with _step(context, "Prepare the model") as show:
        return Inputs(prepare(params.model, train, params.recipe, show), dev)


@contextmanager
def _step(context: Preparing, name: str) -> Iterator[Show]:
    """Its progress is logged too, and its refusals fail the run in their own words."""
    with context.step(name) as show:

        def tell(line: str) -> None:
            show(line)
            context.log(line)

        try:
            yield tell
        except (BadInputError, PreparationError) as error:
            raise CheckFailedError(str(error)) from None


def examples_of(data: DataSet, model: str) -> tuple[list[Example], list[Example]]:
    """The training and the evaluation rows, with the model's numbers for named classes."""
    named = {row.label for row in (*data.train, *data.dev) if isinstance(row.label, str)}
    classes = _classes(named, _class_names(model), data.source) if named else ()

    def numbered(rows: Sequence[Row]) -> list[Example]:
        return [
            Example(text, pair, label if isinstance(label, int) else classes.index(label))
            for text, pair, label in rows
        ]

    return numbered(data.train), numbered(data.dev)


def _class_names(model: str) -> list[str]:
    """A configuration that lists none has two."""
    names = describe(model).config.id2label
    return [names.get(number, f"LABEL_{number}") for number in range(len(names) or 2)]


def _classes(named: set[str], models: Sequence[str], source: str) -> Sequence[str]:
    """A model that never named its classes is taken to have them in GLUE's order."""
    own = [name.casefold() for name in models]
    if all(name.startswith("label_") for name in own):
        fitting = (glue for glue in _GLUE_CLASSES if len(glue) == len(own) and named & set(glue))
        own = list(next(fitting, own))
    if strangers := sorted(named - set(own)):
        fix = f"{suggest(strangers[0], own)} Or give its number, from 0."
        raise refusal(source, f"The model has no class {strangers[0][:30]!r}.", fix)
    return own
