# SPDX-License-Identifier: Apache-2.0
import pytest
from websockets import ConnectionClosed, InvalidStatus

from boardyard_backend.accounts import sockets
from boardyard_backend.accounts.tokens import install_configured_tokens
from boardyard_backend.context import Backend
from boardyard_backend.settings import Settings
from boardyard_schemas.agent_link import StreamPiece

BYTES = {"Content-Type": "application/octet-stream"}


def issue(lab, host):
    return lab.admin.post("/worker-tokens", json={"name": host}).raise_for_status().json()


def read_until_closed(lab, socket):
    with pytest.raises(ConnectionClosed, match="1008"):
        lab.read_all(socket)


def test_a_token_acts_only_for_its_host(lab):
    _, [run] = lab.launch()
    assignment = lab.claim(run)
    attempt, log = f"/attempts/{assignment['attempt_id']}", assignment["log_stream"]
    lease = f"/leases/{assignment['lease_id']}"
    calls = [
        ("POST", f"{lease}/claim", {"json": {"claimant": "a-process", "software": {}}}),
        ("POST", f"{lease}/heartbeat", {"json": {"steps": []}}),
        ("PATCH", f"/streams/{log}?offset=0", {"content": b"its own\n", "headers": BYTES}),
        ("POST", f"{attempt}/finish", {"json": {"state": "passed"}}),
        ("POST", f"{lease}/next", {"json": {"after": assignment["attempt_id"]}}),
        ("POST", f"{lease}/end", {"json": {}}),
        ("PUT", "/hosts/h1/catalog", {"json": {"experiments": [], "templates": []}}),
    ]
    with (
        lab.client(issue(lab, "h1")["secret"]) as own,
        lab.client(issue(lab, "h2")["secret"]) as other,
    ):
        with pytest.raises(InvalidStatus, match="403"), lab.socket_as(other, "/hosts/h1/agent"):
            pass
        with lab.socket_as(other, "/hosts/h2/agent") as agent:
            agent.send(StreamPiece(stream=log, offset=0, data=b"forged\n").pack())
            read_until_closed(lab, agent)
        for method, path, request in calls:
            assert other.request(method, path, **request).status_code == 403, path
            assert own.request(method, path, **request).is_success, path
        assert own.get("/boards").status_code == 403
    lab.report(settled=[assignment["lease_id"]])
    lab.until(lambda: lab.admin.get(f"/artifacts/{log}").is_success)
    assert lab.admin.get(f"/artifacts/{log}").content == b"its own\n"


def test_revoking_a_token_takes_its_host_offline(lab, monkeypatch):
    monkeypatch.setattr(sockets, "RECHECK_PERIOD_S", 0.02)
    token = issue(lab, "h1")
    assert lab.browser().post("/session", json={"secret": token["secret"]}).status_code == 401
    assert [listed["name"] for listed in lab.get("/worker-tokens")] == ["h1"]
    with lab.socket("/hosts/h1/agent", token["secret"]) as agent:
        agent.recv(timeout=10)
        lab.admin.delete(f"/worker-tokens/{token['id']}").raise_for_status()
        read_until_closed(lab, agent)
    assert set(lab.board_states().values()) == {"offline"}
    with lab.client(token["secret"]) as worker:
        assert worker.get("/session").status_code == 401


def test_a_hosts_token_gains_nothing_in_the_servers_environment(lab):
    token = issue(lab, "h2")
    settings = Settings(**dict(lab.settings) | {"worker_token": token["secret"]})
    with Backend(settings).database.writing() as session:
        install_configured_tokens(session, settings)
    with lab.client(token["secret"]) as worker:
        assert worker.put("/hosts/h1/catalog").status_code == 403
