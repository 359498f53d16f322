# SPDX-License-Identifier: Apache-2.0
"""Who may call what. Routes are found from the app, so a new one is covered at once."""

import http.client
import re
from urllib.parse import quote

import pytest
from fastapi.routing import iter_route_contexts
from websockets import InvalidStatus

from boardyard_backend.accounts.access import ADMINS_ONLY

# Whatever these do not name is for people: viewers may read it, and only members change it.
OPEN_TO_ALL = re.compile(
    r"GET /(health|openapi\.json)|POST /(session|session/password|invitations/(preview|accept))"
)
FOR_WORKERS = re.compile(
    r"\w+ /(attempts/|leases/|streams/|hosts/|signatures).*|PUT /campaigns/1/summary"
)
FOR_WORKERS_TOO = re.compile(
    r"POST /blobs|GET /(blobs/1|artifacts/1|.*/results\.json|session|signing-key)"
)
FOR_ADMINS = re.compile(r"\w+ /(users|worker-tokens|audit|webhook)\b.*")
ONES_OWN = re.compile(r"\w+ /(sessions?|password|tokens|sign-in-links)\b.*")
QUESTIONS = re.compile("POST /results/")

TABLE = b"time (s),power (W)\n0,1\n1,2\n2,3\n"


@pytest.fixture(scope="module")
def lab(open_lab, tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("access")) as lab:
        yield lab


def asks_for_an_admin(dependant):
    return dependant.call is ADMINS_ONLY[0].dependency or any(
        map(asks_for_an_admin, dependant.dependencies)
    )


def guarded_routes(lab):
    """Each route as "METHOD /path", with the roles that may use it."""
    for route in iter_route_contexts(lab.app.routes):
        path = re.sub(r"\{\w+\}", "1", route.path_format).removeprefix("/api")
        for method in (route.methods or {"SOCKET"}) - {"HEAD"}:
            if OPEN_TO_ALL.fullmatch(line := f"{method} {path}"):
                continue
            roles = {"member", "admin"}
            if FOR_WORKERS.fullmatch(line):
                roles = {"worker"}
            elif FOR_ADMINS.fullmatch(line) or asks_for_an_admin(route.dependant):
                roles = {"admin"}
            elif method in ("GET", "SOCKET") or ONES_OWN.fullmatch(line) or QUESTIONS.match(line):
                roles.add("viewer")
            yield line, roles | ({"worker"} if FOR_WORKERS_TOO.fullmatch(line) else set())


def status_of(lab, client, line):
    method, path = line.split()
    if method != "SOCKET":
        return client.request(method, path).status_code
    try:
        with lab.socket_as(client, path):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def test_every_route_and_socket_checks_the_token_and_the_role(lab):
    routes = dict(guarded_routes(lab))
    assert len(routes) > 50
    assert {"SOCKET /changes", "SOCKET /hosts/1/agent"} <= routes.keys()
    viewer, member = (
        lab.person(role, role).post("/tokens", json={"name": "walk"}).json()["secret"]
        for role in ("viewer", "member")
    )
    with (
        lab.client() as nobody,
        lab.client("a-wrong-token") as impostor,
        lab.client(viewer) as viewer,
        lab.client(member) as member,
    ):
        callers = {"viewer": viewer, "member": member, "admin": lab.admin, "worker": lab.worker}
        for line, allowed in routes.items():
            assert status_of(lab, nobody, line) == status_of(lab, impostor, line) == 401, line
            for role, client in callers.items():
                status = status_of(lab, client, line)
                assert status != 401, (line, role)
                assert (status != 403) == (role in allowed), (line, role)


def test_only_its_importer_or_an_admin_deletes_a_trace(lab):
    owner, other = lab.person("importer"), lab.person("bystander")
    request = {"blob": lab.upload(TABLE), "name": "bench.csv"}
    for deleter in (owner, lab.admin):
        trace = owner.post("/imports", json=request).raise_for_status().json()
        assert trace["importer"] == "importer"
        assert other.delete(f"/traces/{trace['id']}").status_code == 403
        assert deleter.delete(f"/traces/{trace['id']}").status_code == 204


def test_an_image_name_belongs_to_whoever_used_it_first(lab):
    owner, other = lab.person("builder"), lab.person("rival")

    def upload(client, name, content):
        return client.post("/images", json={"name": name, "parts": {"disk": lab.upload(content)}})

    first = upload(owner, "nightly", b"one").json()
    assert "belongs to builder" in upload(other, "nightly", b"two").json()["message"]
    assert upload(other, "nightly", b"one").status_code == 403
    assert upload(other, first["id"][:12], b"two").status_code == 422
    assert upload(lab.admin, "nightly", b"three").status_code == 201
    assert upload(owner, "nightly", b"four").status_code == 201


@pytest.mark.parametrize(
    "foreign",
    [
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_sites_page_can_neither_use_the_cookie_nor_sign_in(lab, foreign):
    browser = lab.browser()
    secret = {"secret": lab.admin.post("/sign-in-links").json()["path"].partition("#")[2]}
    for path, proof in {
        "/session": secret,
        "/session/password": {"name": "admin", "password": "any"},
        "/invitations/accept": secret | {"password": "long enough to be one"},
    }.items():
        assert browser.post(path, json=proof, headers=foreign).status_code == 403
    browser.headers["Origin"] = lab.url
    browser.post("/session", json=secret).raise_for_status()
    assert browser.post("/sign-in-links").status_code == 201
    browser.headers.update(foreign)
    for line, _ in guarded_routes(lab):
        if not line.startswith("SOCKET"):
            refusal = browser.request(*line.split()).json()
            assert "another site" in refusal["message"], line


def test_another_sites_page_cannot_open_a_socket(lab):
    browser = lab.person("watcher", "viewer")
    with lab.socket_as(browser, "/changes", origin=lab.url) as socket:
        assert socket.ping().wait(10)
    with (
        pytest.raises(InvalidStatus, match="403"),
        lab.socket_as(browser, "/changes", origin="http://127.0.0.1:1"),
    ):
        pass


def test_no_path_leads_out_of_the_consoles_folder_or_the_blobs(lab, tmp_path, monkeypatch):
    site = tmp_path / "site"
    (site / "assets").mkdir(parents=True)
    (site / "index.html").write_text("the page")
    (site / "assets/app.js").write_text("the script")
    (private := tmp_path / "private").write_text("not for the web")
    (lab.settings.home / "private").write_text("not for the web")
    (site / "assets/link").symlink_to(private)
    monkeypatch.setattr("boardyard_backend.console.console_folder", lambda: site)
    monkeypatch.setattr(lab.app.router.default.app, "all_directories", [site])

    def fetch(path):  # httpx would tidy the dots away
        connection = http.client.HTTPConnection(lab.url.removeprefix("http://"))
        connection.request(
            "GET", path, headers={"Authorization": lab.admin.headers["Authorization"]}
        )
        with connection.getresponse() as reply:
            found = reply.status, reply.read()
        connection.close()
        return found

    assert fetch("/assets/app.js") == (200, b"the script")
    escapes = ["../private", "../../private", "..\\..\\private", str(private), "link", "a\0"]
    for start in ("/", "/assets/", "/api/blobs/", "/api/artifacts/", "/api/logs/"):
        for escape in escapes:
            encoded = quote(escape, safe="").replace(".", "%2e")
            for spelling in (quote(escape), encoded, quote(encoded)):
                status, body = fetch(start + spelling)
                assert status < 500, start + spelling
                assert b"not for the web" not in body, start + spelling
