# SPDX-License-Identifier: Apache-2.0
"""Accounts from invitation to disabling, and the sessions and tokens that hang on them."""

import os
import re
import subprocess
import sys
from datetime import timedelta

import pytest
from alembic import command
from sqlalchemy import text
from websockets import ConnectionClosed

from boardyard_backend.accounts import sockets, tokens
from boardyard_backend.store.database import Database, alembic_config

OLD, NEW = "the first of two passwords", "the second, with an é"


@pytest.fixture(scope="module")
def lab(open_lab, tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("accounts")) as lab:
        yield lab


def sign_in(lab, name, password):
    browser = lab.browser()
    browser.post("/session/password", json={"name": name, "password": password})
    return browser


def is_in(client):
    return {200: True, 401: False}[client.get("/session").status_code]


def link_secret(client):
    return client.post("/sign-in-links").json()["path"].partition("#")[2]


def script_of(lab, person):
    script = lab.browser()
    token = person.post("/tokens", json={"name": "laptop"}).json()
    script.headers["Authorization"] = f"Bearer {token['secret']}"
    return script, token


def test_a_link_signs_in_until_signing_out(lab):
    secret = link_secret(lab.admin)
    with lab.client() as browser, lab.client(secret) as as_bearer:
        signed_in = browser.post("/session", json={"secret": secret})
        assert re.search("HttpOnly.*SameSite=strict", signed_in.headers["set-cookie"])
        assert browser.get("/session").json()["name"] == "admin"
        cookies = dict(browser.cookies)
        browser.delete("/session").raise_for_status()
        browser.cookies.update(cookies)
        assert not is_in(browser)
        assert not is_in(as_bearer)


def test_expired_links_do_nothing(lab, monkeypatch):
    for kind in ("link", "invitation"):
        monkeypatch.setitem(tokens.LIFETIMES, kind, timedelta(seconds=-1))
    browser = lab.browser()
    assert browser.post("/session", json={"secret": link_secret(lab.admin)}).status_code == 401
    acceptance = {"secret": lab.invite("late"), "password": OLD}
    assert browser.post("/invitations/accept", json=acceptance).status_code == 404


def test_an_invitation_sets_a_password_once(lab):
    secret, browser = {"secret": lab.invite("Invited", "viewer")}, lab.browser()
    assert browser.post("/session", json=secret).status_code == 401
    assert not is_in(sign_in(lab, "Invited", ""))
    assert browser.post("/invitations/preview", json=secret).json()["name"] == "Invited"
    short = browser.post("/invitations/accept", json=secret | {"password": "tiny-one"})
    assert "12 characters" in short.text
    assert "tiny-one" not in short.text
    account = browser.post("/invitations/accept", json=secret | {"password": NEW}).json()
    assert account == {"name": "Invited", "role": "viewer", "has_password": True}
    assert is_in(browser)
    assert browser.post("/invitations/accept", json=secret | {"password": OLD}).status_code == 404
    assert is_in(sign_in(lab, " invited ", NEW.replace("é", "e\u0301")))


@pytest.mark.parametrize(
    ("name", "role"), [("ADMIN", "member"), ("Worker", "member"), ("fine", "worker")]
)
def test_nobody_is_added_as_a_namesake_or_a_worker(lab, name, role):
    assert lab.admin.post("/users", json={"name": name, "role": role}).status_code == 422


def test_a_new_password_needs_the_old_and_ends_other_sessions(lab):
    here = lab.person("changer", "viewer", OLD)
    there, (script, _) = sign_in(lab, "changer", OLD), script_of(lab, here)
    assert here.put("/password", json={"new": NEW}).status_code == 422
    assert is_in(there)
    here.put("/password", json={"current": OLD, "new": NEW}).raise_for_status()
    assert [is_in(client) for client in (here, there, script)] == [True, False, True]
    assert [is_in(sign_in(lab, "changer", password)) for password in (OLD, NEW)] == [False, True]


def test_people_see_and_end_only_their_own_sessions_and_tokens(lab):
    here = lab.person("traveller", password=OLD)
    there, (_, token) = sign_in(lab, "traveller", OLD), script_of(lab, here)
    other, this = here.get("/sessions").json()
    assert (other["current"], this["current"]) == (False, True)
    assert lab.admin.delete(f"/sessions/{other['id']}").status_code == 404
    assert lab.admin.delete(f"/tokens/{token['id']}").status_code == 404
    here.delete(f"/sessions/{other['id']}").raise_for_status()
    assert (is_in(here), is_in(there)) == (True, False)


def test_revoking_a_token_ends_all_that_was_made_with_it(lab):
    script, token = script_of(lab, lab.admin)
    by_token, by_link = lab.browser(), lab.browser()
    by_token.post("/session", json={"secret": token["secret"]}).raise_for_status()
    by_link.post("/session", json={"secret": link_secret(by_token)}).raise_for_status()
    lab.admin.delete(f"/tokens/{token['id']}").raise_for_status()
    assert not any(map(is_in, (script, by_token, by_link)))


def test_a_reset_revokes_everything_and_invites_again(lab):
    browser = lab.person("forgetful", password=OLD)
    script, _ = script_of(lab, browser)
    stale, fresh = (
        lab.admin.post("/users/forgetful/reset").json()["path"].partition("#")[2] for _ in range(2)
    )
    assert not any(map(is_in, (browser, script, sign_in(lab, "forgetful", OLD))))
    for secret, status in ((stale, 404), (fresh, 200)):
        accepted = browser.post("/invitations/accept", json={"secret": secret, "password": NEW})
        assert accepted.status_code == status


def test_a_disabled_account_is_shut_out_until_enabled(lab):
    browser = lab.person("leaver", password=OLD)
    script, _ = script_of(lab, browser)
    lab.admin.patch("/users/leaver", json={"disabled": True}).raise_for_status()
    assert not any(map(is_in, (browser, script, sign_in(lab, "leaver", OLD))))
    lab.admin.patch("/users/leaver", json={"disabled": False}).raise_for_status()
    assert list(map(is_in, (browser, script, sign_in(lab, "leaver", OLD)))) == [False, True, True]


def test_an_admin_always_remains(lab):
    deputy = lab.person("deputy", "admin")
    for change in ({"role": "member"}, {"disabled": True}):
        for name in ("admin", "deputy"):
            assert deputy.patch(f"/users/{name}", json=change).status_code == 409
    assert deputy.patch("/users/worker", json={"role": "admin"}).status_code == 422
    lab.admin.patch("/users/deputy", json={"role": "member"}).raise_for_status()
    assert deputy.get("/users").status_code == 403


@pytest.mark.parametrize("cause", ["revoked", "disabled", "demoted"])
def test_an_open_socket_ends_with_its_access(lab, monkeypatch, cause):
    monkeypatch.setattr(sockets, "RECHECK_PERIOD_S", 0.02)
    script, token = script_of(lab, lab.person(cause))
    with lab.socket_as(script, "/changes") as socket:
        with pytest.raises(TimeoutError):
            lab.read_all(socket, seconds=0.1)
        if cause == "revoked":
            script.delete(f"/tokens/{token['id']}").raise_for_status()
        else:
            change = {"disabled": True} if cause == "disabled" else {"role": "viewer"}
            lab.admin.patch(f"/users/{cause}", json=change).raise_for_status()
        with pytest.raises(ConnectionClosed, match="1008"):
            lab.read_all(socket)


def test_the_command_line_manages_people_and_worker_tokens(lab):
    token = lab.admin.headers["Authorization"].split()[1]
    env = {**os.environ, "BOARDYARD_URL": lab.url, "BOARDYARD_TOKEN": token}

    def boardyard(line, status=0):
        command = [sys.executable, "-m", "boardyard", *line.split()]
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout.strip()

    page, _, secret = boardyard("users add typed --role viewer").partition("#")
    assert page == f"{lab.url}/invitation"
    assert lab.browser().post("/invitations/preview", json={"secret": secret}).is_success
    boardyard("users set-role typed admin")
    assert re.search("typed +admin +invited", boardyard("users list"))
    assert "not a usable name" in boardyard("users disable ../tokens", status=2)
    with lab.client(boardyard("worker-tokens issue h9")) as worker:
        assert worker.get("/session").json()["role"] == "worker"


def test_accounts_from_before_passwords_survive_the_migration(open_lab, tmp_path):
    database = Database(f"sqlite:///{tmp_path}/boardyard.sqlite", on_commit=lambda changes: None)
    sha256_of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    with database.writing() as session:
        command.upgrade(alembic_config(session.connection()), "0002")
        for values in (
            "users VALUES (7, 'admin', 'admin')",
            f"tokens VALUES (1, 7, 'api', 'old', '{sha256_of_abc}', NULL, '2026-01-01', NULL)",
            "tokens VALUES (2, 7, 'session', '', 'another hash', 1, '2026-01-01', NULL)",
        ):
            session.execute(text(f"INSERT INTO {values}"))
    with open_lab(tmp_path, database_url=None) as lab, lab.client("abc") as script:
        assert [token["name"] for token in script.get("/tokens").json()] == ["old"]
        assert [session["id"] for session in script.get("/sessions").json()] == [2]
        with database.reading() as session:
            assert not session.execute(text("PRAGMA foreign_key_check")).all()
        script.delete("/tokens/1").raise_for_status()
        assert lab.get("/sessions") == []
    database.engine.dispose()
