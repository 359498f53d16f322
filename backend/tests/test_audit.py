# SPDX-License-Identifier: Apache-2.0
import pytest
from fastapi import APIRouter

from boardyard_backend.accounts import auditing
from boardyard_backend.accounts.access import PEOPLE_ONLY

PASSWORD = "a password that stays secret"


def entries(lab, **query):
    """Oldest first."""
    return [
        (entry["user"], entry["action"], entry["path"], entry["detail"], entry["status"])
        for entry in reversed(lab.get("/audit", **query)["items"])
    ]


def test_changes_by_people_are_logged_and_can_be_found(lab):
    member = lab.person("doer")
    spec = {"name": "mine", "experiment": "shell", "params": {"commands": ["true"]}}
    campaign = member.post("/campaigns", json=spec).raise_for_status().json()["id"]
    lab.claim(lab.get(f"/campaigns/{campaign}/runs")["items"][0]["id"])
    member.get("/boards")
    member.post("/campaigns/parse", json={"text": ""})
    lab.admin.patch("/users/doer", json={"role": "viewer"})
    member.post(f"/campaigns/{campaign}/cancel")
    assert entries(lab, limit=5) == [
        ("admin", "add_user", "/api/users", "doer, member", 201),
        ("doer", "accept_invitation", "/api/invitations/accept", "", 200),
        ("doer", "launch_campaign", "/api/campaigns", "name mine, id 1", 201),
        ("admin", "change_user", "/api/users/doer", "viewer", 200),
        ("doer", "cancel_campaign", "/api/campaigns/1/cancel", "", 403),
    ]

    def actions(**query):
        return [action for _, action, *_ in entries(lab, **query)]

    assert actions(refused=True) == ["cancel_campaign"]
    assert actions(user="admin", text="DOER") == ["add_user", "change_user"]
    assert actions(text="launch campaign") == actions(user="doer", offset=1, limit=1)
    assert actions(text="%") == []
    assert lab.get("/audit", user="doer", limit=1)["total"] == 3


def test_a_new_route_is_logged_even_if_it_breaks(lab):
    router = APIRouter(dependencies=PEOPLE_ONLY)

    @router.delete("/novelty")
    def try_novelty():
        raise RuntimeError

    lab.app.include_router(router, prefix="/api")
    lab.admin.delete("/novelty", headers={"Connection": "close"})
    assert entries(lab, limit=1) == [("admin", "try_novelty", "/api/novelty", "", 500)]


def test_refused_sign_ins_are_logged_up_to_a_limit(lab, monkeypatch):
    monkeypatch.setattr(auditing, "REFUSED_SIGN_INS_FROM_AN_ADDRESS", 3)
    stranger = lab.browser()
    for name in ("admin", "nobody"):
        stranger.post("/session/password", json={"name": name, "password": "wrong"})
    for _ in range(5):
        stranger.post("/session", json={"secret": "wrong"})
    assert entries(lab, refused=True) == [
        ("admin", "sign_in_with_password", "/api/session/password", "", 401),
        (None, "sign_in_with_password", "/api/session/password", "", 401),
        (None, "sign_in", "/api/session", "", 401),
    ]


@pytest.fixture
def lab_on_sqlite(open_lab, tmp_path):
    with open_lab(tmp_path, database_url=None) as lab:
        yield lab


def test_no_secret_is_ever_stored(lab_on_sqlite):
    lab = lab_on_sqlite
    invitation, browser = lab.invite("careful", "admin"), lab.browser()
    browser.post("/session/password", json={"name": PASSWORD, "password": "careful"})
    browser.post("/invitations/accept", json={"secret": invitation, "password": PASSWORD})
    browser.put("/password", json={"current": PASSWORD, "new": PASSWORD.upper()})
    token = browser.post("/tokens", json={"name": "laptop"}).json()["secret"]
    browser.delete(f"/tokens/{token}")
    worker_token = browser.post("/worker-tokens", json={"name": "h1"}).json()["secret"]
    link = browser.post("/sign-in-links").json()["path"].partition("#")[2]
    stored = b"".join(path.read_bytes() for path in lab.settings.home.glob("*.sqlite*"))
    assert b"name laptop" in stored
    assert b"$argon2id$" in stored
    for secret in (PASSWORD, invitation, token, worker_token, link, *browser.cookies.values()):
        assert secret.lower().encode() not in stored.lower()
