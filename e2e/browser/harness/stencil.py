# SPDX-License-Identifier: Apache-2.0
"""A record experiment with no board, whose templates are made up."""

import time
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import Field
from templates import request_template, reset_template

from boardyard_schemas.results import EventLink, EventsView, TableView
from boardyard_workers.experiments import CheckFailedError, Experiment, Model, keep_view

UNLUCKY = 13


class StencilParams(Model):
    medium: Literal["sd", "usb"] = "sd"
    write: bool = False
    blocks: int = Field(1, ge=1, le=256)
    system: Literal["driverlet", "gpurip"] = "driverlet"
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
        about = {"medium": params.medium, "system": params.system}
        for file, builder in {
            name: request_template(params.write, params.blocks, **about),
            f"{params.medium}-reset.rec": reset_template(**about),
        }.items():
            context.keep_recording(builder.save(context.scratch / file), sign=True)
        verified = TableView(
            title="What the verifier found",
            columns=("Recording", "Blocks"),
            rows=((name, params.blocks),),
            of_recordings=True,
        )
        keep_view(context, "verifier", verified)
        if params.blocks == UNLUCKY:
            rows = [
                EventLink(text="Read <0>, not 1", recording=name, event=2, source="host.c:612"),
                EventLink(text="Then a reset failed", recording="lost.rec", event=0),
            ]
            keep_view(
                context, "divergence", EventsView(title="Where the replay diverged", rows=rows)
            )
            raise CheckFailedError("The replayer gave up.")
