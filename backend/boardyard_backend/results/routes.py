# SPDX-License-Identifier: Apache-2.0
"""Questions about results. They are too long for an address, so are posted, but change nothing."""

from fastapi import APIRouter

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.analysis import answer
from boardyard_backend.analysis.selection import with_runs
from boardyard_backend.context import Reading, TheBackend
from boardyard_backend.results.sources import data_for, freeze, runs_from
from boardyard_backend.results.survey import survey
from boardyard_backend.results.trace_curves import observed_names
from boardyard_schemas.analysis.answers import Answer
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.reports import FrozenItem
from boardyard_schemas.analysis.requests import NewItem, Question, RunsQuestion, Source, Survey

router = APIRouter(prefix="/results", tags=["results"], dependencies=PEOPLE_ONLY)


@router.post("/survey")
def survey_results(source: Source, session: Reading, backend: TheBackend) -> Survey:
    runs = runs_from(backend, session, source)
    brought = runs.item.exhibit.observed if runs.item else None
    observed = observed_names(session, runs.campaigns) or ((brought,) if brought else ())
    return survey(runs.data).model_copy(update={"observed": observed})


@router.post("/answer")
def answer_question(question: Question, session: Reading, backend: TheBackend) -> Answer:
    runs = runs_from(backend, session, question.source)
    return answer(question.exhibit, data_for(backend, session, runs, question.exhibit))


@router.post("/dataset")
def get_dataset(source: Source, session: Reading, backend: TheBackend) -> Dataset:
    """Every run, without samples or traces."""
    data = runs_from(backend, session, source).data
    return data.model_copy(update={"samples": {}, "traces": {}})


@router.post("/runs")
def get_result_runs(question: RunsQuestion, session: Reading, backend: TheBackend) -> Dataset:
    """Those of the given runs that the source has."""
    data, ids = get_dataset(question.source, session, backend), set(question.runs)
    return with_runs(data, [run for run in data.runs if run.id in ids])


@router.post("/freeze")
def freeze_item(asked: NewItem, session: Reading, backend: TheBackend) -> FrozenItem:
    """An exhibit with all that it needs, for drawing elsewhere. Nothing is stored."""
    return freeze(backend, session, asked)
