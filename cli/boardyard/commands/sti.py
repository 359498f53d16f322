# SPDX-License-Identifier: Apache-2.0
"""`boardyard sti`, which needs no lab."""

import shutil
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from boardyard.terminal import say, status_lines
from boardyard_schemas.drafts import drafting
from boardyard_schemas.problems import BadInputError, problems_of

app = typer.Typer(help="Prepare models for STI.", no_args_is_help=True)


@app.command()
def prepare(
    model: Annotated[str, typer.Argument(help="A name on the Hugging Face hub, or a folder.")],
    data: Annotated[str, typer.Option(help="A data set's folder or name.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The shard file to write.")],
    width: Annotated[
        list[float] | None, typer.Option(help="A share of a layer to repair. Repeat it for more.")
    ] = None,
    bits: Annotated[
        list[int] | None, typer.Option(help="A bit width to quantise to. Repeat it for more.")
    ] = None,
    sentences: Annotated[int | None, typer.Option(help="How many training rows to use.")] = None,
) -> None:
    """Cut a BERT or DistilBERT classifier into a shard file, from training rows alone."""
    from boardyard_workers.experiments.sti import preparation
    from boardyard_workers.experiments.sti.datasets import load_dataset
    from boardyard_workers.experiments.sti.inputs import examples_of

    given = {"widths": width, "bits": bits, "sentences": sentences}
    try:
        recipe = preparation.Recipe.model_validate(
            {k: v for k, v in given.items() if v is not None}
        )
    except ValidationError as error:
        raise BadInputError(problems_of(error, preparation.Recipe), "The recipe") from None
    if out.is_dir() or not out.parent.is_dir():
        fix = "Name a file in a folder that exists."
        raise BadInputError.at((), "The shard file cannot go here.", fix, str(out))

    # Made first, so that a folder that cannot be written is found before the work.
    with drafting(out) as draft, status_lines() as lines:
        try:
            train, _ = examples_of(load_dataset(data), model)
            cached = preparation.prepare(model, train, recipe, partial(lines.show, "Preparing"))
        except preparation.PreparationError as error:
            raise BadInputError.at((), str(error), "") from None
        shutil.copyfile(cached, draft)
    say(f"Wrote {out} ({out.stat().st_size / 2**20:.1f} MiB).")
