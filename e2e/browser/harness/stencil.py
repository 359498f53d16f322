# SPDX-License-Identifier: Apache-2.0
"""A record experiment with no board, whose templates are made up."""

import time
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import Field
from templates import request_template, reset_template

from boardyard_schemas.results import EventLink, EventsView
from boardyard_workers.experiments import CheckFailedError, Experiment, Model

UNLUCKY = 13


class StencilParams(Model):
    medium: Literal["sd", "usb"] = "sd"
    write: bool = False
    blocks: int = Field(1, ge=1, le=256)
    gate: str = ""
    """A write waits until this file exists."""


class Stencil(Experiment[StencilParams]):
    """Keeps a template for one kind of request. Its replay fails for 13 blocks."""

    params = StencilParams
    roles: ClassVar = {}

    def run(self, context, params):
        while params.write and not Path(params.gate).exists():
            time.sleep(0.05)
        name = f"{params.medium}-{'write' if params.write else 'read'}-{params.blocks}.rec"
        for file, builder in {
            name: request_template(params.write, params.blocks, medium=params.medium),
            f"{params.medium}-reset.rec": reset_template(params.medium),
        }.items():
            context.keep_recording(builder.save(context.scratch / file), sign=True)
        if params.blocks == UNLUCKY:
            rows = [
                EventLink(text="Read <0>, not 1", recording=name, event=2, source="host.c:612"),
                EventLink(text="Then a reset failed", recording="lost.rec", event=0),
            ]
            view = EventsView(title="Where the replay diverged", rows=rows)
            (path := context.scratch / "divergence.view.json").write_text(view.model_dump_json())
            context.keep(path)
            raise CheckFailedError("The replayer gave up.")
