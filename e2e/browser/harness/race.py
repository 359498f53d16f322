# SPDX-License-Identifier: Apache-2.0
"""An experiment whose runs keep a grid, lanes and a graph that follow from their parameters."""

from collections.abc import Mapping
from itertools import product
from typing import ClassVar

from boardyard_schemas.results import (
    GraphEdge,
    GraphNode,
    GraphView,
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
    tracks: int = 2
    laps: int = 3


def batons(params: RaceParams) -> GraphView:
    """On each track a runner hands on to the next. In every other lap, to a reserve as well."""
    nodes, edges = [], []
    for track, lap in product(range(1, params.tracks + 1), range(params.laps)):
        for role in "ab"[: 1 + lap % 2]:
            name, wins = f"{track}{role}{lap}", track == params.tracks and role == "a"
            nodes.append(
                GraphNode(id=name, label=name, column=lap, group=f"Track {track}", marked=wins)
            )
            if lap:
                before = f"{track}a{lap - 1}"
                edges.append(GraphEdge(source=before, target=name, dashed=role == "b"))
    return GraphView(
        title="Batons",
        note="A dashed line leads to a reserve.",
        columns=tuple(f"Lap {lap}" for lap in range(params.laps)),
        marked_as=params.team,
        nodes=tuple(nodes),
        edges=tuple(edges),
    )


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
        for name, view in {"legs": grid, "race": lanes, "relay": batons(params)}.items():
            (path := context.scratch / f"{name}.view.json").write_text(view.model_dump_json())
            context.keep(path)
        context.metric("race_s", 2 * leg_s, "s", Origin.MODELLED)

    def summarize(self, results: CampaignResults) -> Summary:
        choices = tuple(
            RunChoice(run_id=run.id, values=(str(run.params["team"]), str(run.params["leg_s"])))
            for run in results.runs
        )
        return Summary(views=(RunsView(title="Heats", factors=("Team", "Leg"), choices=choices),))
