# SPDX-License-Identifier: Apache-2.0
"""A run's events, seeded or from the user's files."""

import numpy as np

from boardyard_schemas.files.errors import refusal
from boardyard_workers.experiments import Preparing
from boardyard_workers.experiments.streambox.benchmarks import BENCHMARKS, seeded_events
from boardyard_workers.experiments.streambox.params import StreamBoxParams
from boardyard_workers.experiments.streambox.plan import plan_of
from boardyard_workers.experiments.streambox.tables.events import Legend, Tables, read_tables
from boardyard_workers.experiments.streambox.wire import Events
from boardyard_workers.experiments.streambox.workload import Workload


def events_of(context: Preparing, params: StreamBoxParams) -> Tables:
    """Raises BadInputError."""
    if not params.csv:
        return Tables(seeded_streams(params), Legend())
    paths = [context.fetch(each) for each in (params.csv, params.second_csv) if each]
    tables = read_tables(paths, params.columns, params.window_ms)
    has_names = tables.legend.keys and tables.legend.keys.are_names
    if has_names and any(each.field == "key" for each in params.operators):
        raise refusal("The keys are names, which no filter can bound.", "Filter by value.")
    return tables


def seeded_streams(params: StreamBoxParams) -> list[Events]:
    random, fields = np.random.default_rng(params.seed), BENCHMARKS[params.benchmark].fields
    return [
        seeded_events(fields, random, params.windows, params.events_in_a_window, params.window_ms)
        for _ in range(plan_of(params.operators, params.window_ms).streams)
    ]


def workload_of(params: StreamBoxParams, streams: list[Events]) -> Workload:
    decimals = params.columns.decimals if params.csv else 0
    return Workload(
        params.operators, streams, params.window_ms, params.lateness_ms, params.batch, decimals
    )
