# SPDX-License-Identifier: Apache-2.0
"""Where SQLite and PostgreSQL differ, a lab must not."""

import http.client
import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError
from websockets import ConnectionClosed

from boardyard.supervision.ports import claim_ports
from boardyard_backend.store.account_tables import AuditRow, UserRow
from boardyard_backend.store.database import Database
from boardyard_backend.store.engines import try_connecting
from boardyard_backend.store.rows import Row
from boardyard_schemas.problems import BadInputError


def open_database(url):
    return Database(url, on_commit=lambda changes: None)


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/boardyard.sqlite"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def database(url):
    database = open_database(url)
    database.migrate()
    yield database
    database.engine.dispose()


@pytest.fixture
def lab(open_lab, tmp_path, url):
    with open_lab(tmp_path, database_url=url) as lab:
        yield lab


def add_user(database, name):
    with database.writing() as session:
        session.add(UserRow(name=name, role="member"))


def count_users(session):
    return session.scalar(select(func.count(UserRow.id)))


def test_the_migrations_make_todays_tables(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Row.metadata) == []


def test_writers_take_turns_even_through_two_engines(database, url):
    def add_next(writer):
        with writer.writing() as session:
            number = count_users(session)
            time.sleep(0.005)
            session.add(UserRow(name=f"user-{number}", role="member"))

    other = open_database(url)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add_next, [database, other] * 12))
    with other.reading() as session:
        assert count_users(session) == 24
    other.engine.dispose()


def test_a_reader_sees_one_moment(database):
    with database.reading() as session:
        assert count_users(session) == 0
        add_user(database, "late")
        assert count_users(session) == 0
    with database.reading() as session:
        assert count_users(session) == 1


def test_names_sort_by_code_point_whatever_the_servers_locale(database):
    names = ["b-2", "B-3", "b_1", "b1", "a"]
    for name in names:
        add_user(database, name)
    with database.reading() as session:
        assert list(session.scalars(select(UserRow.name).order_by(UserRow.name))) == sorted(names)


def test_a_time_comes_back_in_utc_to_the_microsecond(database):
    at = datetime(2031, 3, 30, 2, 30, 0, 999_999, timezone(timedelta(hours=-7)))
    with database.writing() as session:
        session.add(AuditRow(at=at, address="", action="", path="", detail="", status=200))
    with database.reading() as session:
        found = session.scalars(select(AuditRow.at).where(AuditRow.at == at)).one()
    assert (found, found.tzinfo) == (at, UTC)


def test_a_boards_noise_does_not_cost_a_run_its_outcome(lab):
    _, [run] = lab.launch()
    metric = {"value": 5e-324, "unit": "m\0s", "origin": "emulated"}
    lab.finish(lab.claim(run), "failed", message="panic\0\0 é", metrics={"t\0": metric})
    attempt = lab.attempt(run)
    assert attempt["message"] == "panic\ufffd\ufffd é"
    assert attempt["metrics"] == {"t\ufffd": metric | {"unit": "m\ufffds"}}


def test_questions_at_the_edge_of_a_columns_range_get_answers(lab):
    assert lab.get("/campaigns", offset=2**31 - 1)["items"] == []
    assert [lab.admin.get(f"/runs/{n}").status_code for n in (2**31 - 1, 2**31)] == [404, 422]


def test_parameters_come_back_whole_and_in_order(lab):
    params = {"z": "a\0b", "big": 2**70, "tenth": 0.1, "whole": 1.0, "a": {"😀": None}}
    catalog = lab.get("/experiments")[0] | {"name": "any", "roles": {}, "params_schema": {}}
    lab.worker.put("/hosts/h1/catalog", json={"experiments": [catalog], "templates": []})
    _, [run] = lab.launch(experiment="any", params=params)
    assert json.dumps(lab.claim(run)["params"]) == json.dumps(params)
    spec = '{"name": "n", "experiment": "any", "params": {"x": [NaN]}}'
    headers = {"Content-Type": "application/json"}
    assert lab.admin.post("/campaigns", content=spec, headers=headers).status_code == 422


def test_a_crowd_does_not_use_up_postgresqls_connections(open_lab, tmp_path, postgres):
    with open_lab(tmp_path, database_url=postgres.new_database()) as lab:
        lab.launch(repeats=20)
        crowd = [http.client.HTTPConnection(lab.url.removeprefix("http://")) for _ in range(200)]
        for caller in crowd:
            caller.request("GET", "/api/campaigns", headers=lab.admin.headers)
        statuses = {caller.getresponse().status for caller in crowd}
        for caller in crowd:
            caller.close()
        assert statuses == {200}


def test_a_lab_rides_out_a_crash_of_postgresql(open_lab, tmp_path, postgres):
    with open_lab(tmp_path, database_url=postgres.new_database()) as lab:
        _, [before] = lab.launch()
        assignment = lab.claim(before)
        postgres.stop()
        try:
            assert lab.admin.get("/campaigns").is_server_error
        finally:
            postgres.start()
        lab.finish(assignment, settle=False)
        assert lab.get(f"/runs/{before}")["state"] == "passed"


def test_an_agent_is_hung_up_on_if_its_orders_cannot_be_read(open_lab, tmp_path, monkeypatch):
    def fail(*_):
        raise OperationalError("SELECT", None, ConnectionResetError())

    with open_lab(tmp_path) as lab:
        monkeypatch.setattr("boardyard_backend.farm.orders.OrderBook.update", fail)
        lab.launch()
        with pytest.raises(ConnectionClosed, match="database is away"):
            lab.read_all(lab.agent)


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("boardyard.sqlite", "not a database's URL"),
        ("mysql://me:hush@127.0.0.1/lab", "SQLite or PostgreSQL"),
        ("postgresql://me:hush@127.0.0.1:port/lab", "not a database's URL"),
        ("postgresql://me:hush@127.0.0.1:{closed}/lab", "Connection refused"),
        ("postgres://boardyard:hush@127.0.0.1:{open}/postgres", "password authentication failed"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(postgres, url, complaint):
    with pytest.raises(BadInputError, match=complaint) as raised:
        try_connecting(url.format(closed=claim_ports(), open=postgres.port))
    assert "BOARDYARD_DATABASE_URL" in str(raised.value)
    assert "hush" not in str(raised.value)
