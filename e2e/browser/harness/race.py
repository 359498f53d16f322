# SPDX-License-Identifier: Apache-2.0
"""An experiment whose runs keep a grid and lanes that follow from their parameters."""

from collections.abc import Mapping
from typing import ClassVar

from boardyard_schemas.results import (
    GridCell,
    GridView,
    LanesView,
    Moment,
    RunChoice,
    RunsView,
    Span,
    SpanLane,
)
from boardyard_workers.experiments import (
    BoardNeeds,
    CampaignResults,
    Experiment,
    Model,
    Origin,
    RunContext,
    Summary,
)


class RaceParams(Model):
    team: str = ""
    leg_s: int = 1


class Race(Experiment[RaceParams]):
    """One runs a leg while the other waits, and then the other runs one."""

    params = RaceParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {}

    def run(self, context: RunContext, params: RaceParams) -> None:
        leg_s = params.leg_s
        grid = GridView(
            title="Legs",
            note=params.team,
            quantity="Seconds",
            origin=Origin.MODELLED,
            row_label="Runner",
            column_label="Leg",
            rows=("first", "second"),
            columns=("out", "back"),
            cells=(
                (GridCell(value=leg_s, marked=True), None),
                (GridCell(value=0), GridCell(value=leg_s)),
            ),
            mark_label="leads",
            empty_label="rests",
        )
        out, back = (
            Span(start=0, end=leg_s, label="out"),
            Span(start=leg_s, end=2 * leg_s, label="back"),
        )
        wait = Span(start=0, end=leg_s, label="ready", waiting=True)
        lanes = LanesView(
            title="Race",
            unit="s",
            origin=Origin.MODELLED,
            lanes=(
                SpanLane(name="first", spans=(out,)),
                SpanLane(name="second", spans=(wait, back)),
            ),
            moments=(Moment(at=100, label="record"),),
        )
        for name, view in {"legs.view.json": grid, "race.view.json": lanes}.items():
            (path := context.scratch / name).write_text(view.model_dump_json())
            context.keep(path)
        context.metric("race_s", 2 * leg_s, "s", Origin.MODELLED)

    def summarize(self, results: CampaignResults) -> Summary:
        choices = tuple(
            RunChoice(run_id=run.id, values=(str(run.params["team"]), str(run.params["leg_s"])))
            for run in results.runs
        )
        return Summary(views=(RunsView(title="Heats", factors=("Team", "Leg"), choices=choices),))
