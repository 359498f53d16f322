# SPDX-License-Identifier: Apache-2.0
"""Each checker finds each kind of break in a small program, and lets additions pass.

A case is an edit of the program's text, and what the checker must say: None for nothing.
"""

import json
import sys
from types import ModuleType

import pytest
from e2e.compatibility.interfaces import (
    commands,
    experiments,
    http_api,
    python_breaks,
    python_names,
)
from e2e.compatibility.interfaces.json_schemas import without_prose


@pytest.fixture
def check(monkeypatch):
    def load(source, name):
        monkeypatch.setitem(sys.modules, name, module := ModuleType(name))
        exec(source, vars(module))
        return module

    def check(source, describe, breaks, case):
        old, new, complaint = case
        assert old in source
        was = json.loads(json.dumps(describe(load(source, "specimen"))))
        found = list(breaks(was, describe(load(source.replace(old, new), "specimen_moved"))))
        if complaint is None:
            assert found == []
        else:
            assert any(complaint in each for each in found), found

    return check


def cases(*edits):
    return pytest.mark.parametrize("case", edits, ids=[f"{old} to {new}" for old, new, _ in edits])


API = """
from datetime import datetime
from typing import Literal
from fastapi import FastAPI
from pydantic import BaseModel, Field
class Order(BaseModel):
    title: str = Field(max_length=20)
    repeats: int = Field(1, ge=1)
    speed: Literal["slow", "fast"] = "slow"
    note: str | None = None
    tags: dict[str, int] = {}
class Bar(BaseModel):
    kind: Literal["bar"]
    width: float
class Line(BaseModel):
    kind: Literal["line"]
class Run(BaseModel):
    state: Literal["passed", "failed"]
    ended: datetime
    board: str | None
    views: list[Bar | Line]
    reruns: list["Run"]
app = FastAPI()
@app.post("/runs/{number}", status_code=201)
def start(number: int, order: Order, limit: int = 10) -> Run: ...
"""


@cases(
    ("/runs/", "/jobs/", "POST /runs/{number}: it is gone"),
    ("app.post", "app.put", "it is gone"),
    ("201", "200", "answer 201: it is gone"),
    (", limit: int = 10", "", "query limit: it is gone"),
    ("limit: int = 10", "limit: int", "query limit: it is now required"),
    ("limit: int = 10", "limit: int = 20", "the default is no longer 10"),
    ("limit: int = 10", "who: str, limit: int = 10", "query who: it is now required"),
    ("title:", "name:", "body.title: it is gone"),
    ("    note:", "    owner: str\n    note:", "body.owner: it is now required"),
    ("max_length=20", "max_length=19", "its maxLength is now 19"),
    ("max_length=20", "max_length=20, pattern='a'", "its pattern is now a"),
    ("ge=1", "gt=1", "its exclusiveMinimum is now 1"),
    ("ge=1", "ge=1, le=5", "its maximum is now 5"),
    ('"slow", "fast"', '"slow"', "the value 'fast' is gone"),
    ("note: str | None", "note: str", "body.note: it can no longer be null"),
    ("note: str | None", "note: Literal['a'] | None", "it now takes only"),
    ("dict[str, int]", "dict[str, bool]", "body.tags{}: it can no longer be integer"),
    ("Order(BaseModel)", "Order(BaseModel, extra='forbid')", "it takes no other keys now"),
    ("width: float", "size: float", "answer 201.views[].width: it is gone"),
    ("width: float", "width: str", "it can now be string"),
    ("width: float", "width: float | None", "it can now be null"),
    ("width: float", "width: float = 0", "it may be absent"),
    ('"passed", "failed"', '"ok", "failed"', "the value 'passed' is gone"),
    ("ended: datetime", "ended: str", "its format is no longer date-time"),
    ("Bar | Line", "Bar", "the value 'line' is gone"),
    ("app = FastAPI()", "app = FastAPI()\n@app.get('/new')\ndef new(): ...", None),
    ("limit: int = 10", "limit: int = 10, who: str = ''", None),
    ("    note:", "    owner: str = ''\n    note:", None),
    ("    ended:", "    owner: str\n    ended:", None),
    ("max_length=20", "max_length=30, description='Its name'", None),
    ("repeats: int", "repeats: float", None),
    ('"slow", "fast"', '"slow", "fast", "mad"', None),
    ('"passed", "failed"', '"passed", "failed", "lost"', None),
    ("board: str | None", "board: str", None),
    ("Order", "Request", None),
    ("number", "run_id", None),
)
def test_the_http_api(check, case):
    check(API, lambda module: without_prose(module.app.openapi()), http_api.breaks, case)


COMMAND = """
from typing import Annotated, Literal
import typer
app, group = typer.Typer(), typer.Typer()
app.add_typer(group, name="trace")
@group.command()
def export(
    file: str,
    as_json: Annotated[bool, typer.Option("--json", "-j")] = False,
    rate: Annotated[int, typer.Option(min=1, envvar="RATE")] = 5,
    style: Literal["acm", "ieee"] = "acm",
    rail: list[str] | None = None,
    name: str = "",
): ...
"""


@cases(
    ("def export", "def save", "boardyard trace export: it is gone"),
    ('"trace"', '"traces"', "boardyard trace: it is gone"),
    ("    file: str,\n", "", "argument 1: it is gone"),
    ("file: str,", "file: str, out: str,", "argument 2: it is now required"),
    ("file: str,", "file: str, out: Annotated[str, typer.Option()],", "--out: it is now required"),
    (', "-j"', "", "-j: it is gone"),
    ("name: str", "title: str", "--name: it is gone"),
    ("as_json: Annotated[bool", "as_json: Annotated[int", "it now takes 1 values"),
    ("= 5", "= 6", "the default is no longer 5"),
    ("min=1", "min=2", "its min is now 2"),
    ("min=1", "min=1, max=9", "its max is now 9"),
    ('"RATE"', '"SPEED"', "it no longer reads RATE"),
    (', "ieee"', "", "it now takes only"),
    ("list[str]", "str", "it can no longer be repeated"),
    ("file: str", "file: int", "its type is now int"),
    ("): ...", "    force: bool = False,\n): ...\n@group.command()\ndef new(): ...", None),
    ("file: str,", "path: str, out: Annotated[str, typer.Argument()] = '',", None),
    ('"-j"', '"-j", "--machine", help="For programs."', None),
    ('"ieee"', '"ieee", "usenix"', None),
    ("min=1", "min=0", None),
)
def test_the_commands(check, case):
    check(COMMAND, lambda module: commands.describe(module.app), commands.breaks, case)


LIBRARY = """
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pydantic import BaseModel, Field
class Refused(ValueError): ...
class Origin(StrEnum):
    MEASURED = "measured"
class View(BaseModel):
    title: str = Field("", max_length=9)
@dataclass
class Span:
    start: int
    end: int = 0
class Cell:
    def __init__(self): self.value = 1
    def __iter__(self): ...
    @property
    def unit(self) -> str: ...
class Study(ABC):
    @abstractmethod
    def run(self, context): ...
    def prepare(self): ...
def cells(name, limit=10, *more, exact=False) -> Sequence[Cell]: ...
__all__ = ["Refused", "Origin", "View", "Span", "Study", "cells"]
"""


@cases(
    (', "cells"]', "]", "cells: it is gone"),
    ("cells(name,", "cells(title,", "its parameter name is gone"),
    ("name, limit=10", "name, skip=0, limit=10", "limit can no longer be given in its place"),
    ("limit=10, *more", "*more, limit=10", "limit can no longer be given in its place"),
    ("name, limit", "name, /, limit", "its parameter name is gone"),
    ("*more", "*", "its parameter more is gone"),
    ("limit=10", "limit=20", "the default of limit is no longer 10"),
    ("limit=10", "limit", "the default of limit is no longer 10"),
    ("exact=False", "exact=False, who", "it now requires who"),
    ("-> Sequence[Cell]", "-> Sequence[Cell] | None", "it can now give NoneType"),
    ("Sequence[Cell]", "Sequence[str]", "it no longer gives a Cell"),
    ("self.value", "self.amount", "Cell.value: it is gone"),
    ("__iter__", "_rows", "Cell.__iter__: it is gone"),
    ("    @property\n", "", "Cell.unit: it is now a function"),
    ("-> str", "-> int", "Cell.unit: it can now give int"),
    ("(ValueError)", "(Exception)", "it is no longer a ValueError"),
    ('"measured"', '"real"', "Origin.MEASURED: its value"),
    ("max_length=9", "max_length=8", "View.title: its maxLength is now 8"),
    ("    title:", "    unit: str\n    title:", "View.unit: it is now required"),
    ("    end:", "    label: str\n    end:", "Span: it now requires label"),
    ("    def prepare", "    @abstractmethod\n    def prepare", "subclasses must now have prepare"),
    ("self, context", "self, context, fast=False", "subclasses do not take its new parameter"),
    ('"cells"]', '"cells", "Cell"]', None),
    ("exact=False", "who='', exact=False", None),
    ("Cell", "Entry", None),
    ("Sequence[Cell]", "list[Cell]", None),
    ("self.value = 1", "self.value = self.low = 1", None),
    ("end: int = 0", "end: int = 0\n    label: str = ''", None),
    ("    title:", "    unit: str = ''\n    title:", None),
    ("    def prepare", "    def finish(self): ...\n    def prepare", None),
    ("    MEASURED", "    GUESSED = 'guessed'\n    MEASURED", None),
)
def test_python_names(check, case):
    def describe(module):
        return python_names.describe({n: vars(module)[n] for n in module.__all__}, "specimen")

    check(LIBRARY, describe, python_breaks.breaks, case)


EXPERIMENT = """
from pydantic import Field
from boardyard_workers.experiments import BoardNeeds, Experiment, MetricInfo, Model
class Params(Model):
    level: int = Field(6, le=9)
    window: tuple[int, str] = (1, "s")
class Pack(Experiment[Params]):
    params = Params
    roles = {"main": BoardNeeds()}
    metrics = {"size": MetricInfo(unit="B")}
shipped = {"pack": Pack}
"""


@cases(
    ('"pack"', '"zip"', "pack: it is gone"),
    ("level:", "effort:", "pack, params.level: it is gone"),
    ("Field(6", "Field(5", "the default is no longer 6"),
    ("le=9", "le=8", "its maximum is now 8"),
    ("tuple[int, str]", "tuple[int, int]", "params.window[1]: it can no longer be string"),
    ("    level:", "    file: str\n    level:", "params.file: it is now required"),
    ('"main"', '"first"', "its roles are now"),
    ('unit="B"', 'unit="kB"', "it no longer has the metric size in 'B'"),
    ("    level:", "    file: str = ''\n    level:", None),
    ('{"size"', '{"time": MetricInfo(unit="s"), "size"', None),
    ('{"pack"', '{"zip": Pack, "pack"', None),
)
def test_the_shipped_experiments(check, case):
    check(EXPERIMENT, lambda module: experiments.describe(module.shipped), experiments.breaks, case)
