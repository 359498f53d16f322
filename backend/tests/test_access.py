# SPDX-License-Identifier: Apache-2.0
import re
from datetime import timedelta

import pytest
from websockets import InvalidStatus

from boardyard_backend.accounts import tokens

OPEN_TO_ALL = {("get", "/health"), ("post", "/session")}
FOR_WORKERS = re.compile("/attempts/|/streams/|/hosts/|/summary$")
FOR_BOTH = re.compile(r"/blobs|/artifacts/|/results\.json$|/session$")


def routes(lab):
    for template, methods in lab.get("/openapi.json")["paths"].items():
        path = re.sub(r"\{\w+\}", "1", template.replace("{table}", "runs")).removeprefix("/api")
        yield from ((method, path) for method in methods if (method, path) not in OPEN_TO_ALL)


def test_every_route_checks_the_token_and_its_role(lab):
    checked = list(routes(lab))
    assert len(checked) > 30
    with lab.client() as nobody, lab.client("a-wrong-token") as impostor:
        for method, path in checked:
            assert nobody.request(method, path).status_code == 401, path
            assert impostor.request(method, path).status_code == 401, path
            if not FOR_BOTH.search(path):
                outsider = lab.admin if FOR_WORKERS.search(path) else lab.worker
                assert outsider.request(method, path).status_code == 403, path


def test_sockets_check_tokens_too(lab):
    admin, worker = (c.headers["Authorization"].split()[1] for c in (lab.admin, lab.worker))
    for path, token in [("/changes", None), ("/changes", worker), ("/hosts/h2/agent", admin)]:
        with pytest.raises(InvalidStatus), lab.socket(path, token):
            pass


def link_secret(lab):
    return lab.admin.post("/sign-in-links").json()["path"].partition("#")[2]


def test_a_link_signs_in_until_signing_out(lab):
    secret = link_secret(lab)
    with lab.client() as browser, lab.client(secret) as as_bearer:
        signed_in = browser.post("/session", json={"secret": secret})
        assert re.search("HttpOnly.*SameSite=strict", signed_in.headers["set-cookie"])
        assert browser.get("/session").json() == {"name": "admin", "role": "admin"}
        cookies = dict(browser.cookies)
        browser.delete("/session").raise_for_status()
        browser.cookies.update(cookies)
        assert browser.get("/session").status_code == 401
        assert as_bearer.get("/session").status_code == 401


def test_an_expired_link_does_not(lab, monkeypatch):
    monkeypatch.setitem(tokens.LIFETIMES, "link", timedelta(seconds=-1))
    with lab.client() as browser:
        assert browser.post("/session", json={"secret": link_secret(lab)}).status_code == 401


def test_a_page_on_another_port_cannot_use_the_cookie(lab):
    with lab.client() as browser:
        browser.post("/session", json={"secret": link_secret(lab)})
        assert browser.post("/sign-in-links", headers={"Origin": lab.url}).status_code == 201
        other = "http://127.0.0.1:1"
        assert browser.post("/sign-in-links", headers={"Origin": other}).status_code == 403
        cookie = {"Cookie": "; ".join(f"{k}={v}" for k, v in browser.cookies.items())}
        with lab.socket("/changes", additional_headers=cookie, origin=lab.url) as socket:
            assert socket.ping().wait(10)
        with (
            pytest.raises(InvalidStatus),
            lab.socket("/changes", additional_headers=cookie, origin=other),
        ):
            pass


def test_revoking_a_token_ends_its_sessions_and_it_is_never_stored(lab):
    token = lab.admin.post("/tokens", json={"name": "laptop"}).json()
    with lab.client(token["secret"]) as script, lab.client() as browser:
        browser.post("/session", json={"secret": token["secret"]}).raise_for_status()
        assert [listed["name"] for listed in script.get("/tokens").json()] == ["laptop"]
        stored = b"".join(path.read_bytes() for path in lab.settings.home.glob("*.sqlite*"))
        assert b"laptop" in stored
        assert token["secret"].encode() not in stored
        lab.admin.delete(f"/tokens/{token['id']}").raise_for_status()
        assert script.get("/boards").status_code == browser.get("/boards").status_code == 401
