# SPDX-License-Identifier: Apache-2.0
"""The front page, the systems' results, search, and adding a board."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from boardyard_workers.catalog import local_catalog


def conclude(lab, figures=None, outcome=None, **keys):
    """Takes a campaign of one run to its end."""
    campaign, [run] = lab.launch(retries=0, **keys)
    lab.finish(lab.claim(run), **outcome or {})
    lab.until(lambda: lab.get(f"/campaigns/{campaign}")["state"] in ("summarizing", "failed"))
    if not outcome:
        quantities = {
            name: {"value": value, "unit": "%", "origin": "modelled"}
            for name, value in (figures or {}).items()
        }
        summary = {"summary": {"figures": quantities}}
        lab.worker.put(f"/campaigns/{campaign}/summary", json=summary).raise_for_status()
    return campaign


def register(lab, **parts):
    catalog = {"experiments": lab.get("/experiments"), "templates": [], **parts}
    lab.worker.put("/hosts/h1/catalog", json=catalog).raise_for_status()


def test_a_failure_is_a_trouble_until_it_is_tried_again(lab):
    conclude(lab, name="crash", outcome={"state": "failed", "message": "No such\nfile."})
    conclude(lab, {"loss": 9}, name="bound", expect={"loss": {"max": 5}})
    register(lab, failures=[{"name": "mine", "entry_point": "m:M", "error": "NameError\nFile m"}])
    lab.boards["b2"] = {"fault": "Its exporter is down."}
    lab.report()
    lab.until(lambda: lab.board_states()["b2"] == "offline")
    assert [(it["title"], it["detail"]) for it in lab.get("/overview")["troubles"]] == [
        ("b2", "offline · virt on h1 · Its exporter is down."),
        ("mine", "cannot be loaded on h1 · NameError"),
        ("bound #2", "admin · loss is not at most 5"),
        ("crash #1", "admin · run 1, failed: No such file."),
    ]

    conclude(lab, {"loss": 1}, name="bound", expect={"loss": {"max": 5}})
    lab.launch(name="crash")
    overview = lab.get("/overview")
    assert [it["title"] for it in overview["troubles"]] == ["b2", "mine"]
    assert [it["title"] for it in overview["news"]] == ["bound #3", "stock"]
    assert ([it["id"] for it in overview["running"]], overview["unfinished"]) == ([4], 1)


def test_a_system_shows_the_newest_result_of_its_own_campaign_even_if_that_failed(lab):
    template = {"name": "study", "experiment": "shell", "params": {"commands": ["true"]}}
    about = dict.fromkeys(("name", "title", "summary", "paper", "takes", "check"), "x")
    claims = [{"figure": "loss", "label": "Loss", "paper": "5%"}]
    register(lab, templates=[template], systems=[{**about, "campaign": "study", "claims": claims}])
    assert lab.get("/systems")[0]["results"] == {}

    conclude(lab, {"loss": 1}, name="study")
    missed = conclude(lab, {"loss": 9}, name="study", expect={"loss": {"max": 5}})
    conclude(lab, {"loss": 0}, name="study", params={"commands": ["something else"]})
    conclude(lab, {"loss": 0}, name="study", params={"commands": ["true"], "env": {"EASY": "1"}})
    conclude(lab, {"loss": 0}, name="another", params={"commands": ["a NUL: \0"]})
    result = lab.get("/systems")[0]["results"]["loss"]
    assert result["quantity"] == {"value": 9, "unit": "%", "origin": "modelled"}
    assert (result["campaign_id"], result["state"]) == (missed, "failed")


def test_shipped_systems_name_shipped_campaigns():
    catalog = local_catalog()
    named = {
        name
        for system in catalog.systems
        for name in (system.campaign, system.check, *(it.campaign for it in system.claims))
    }
    assert catalog.systems
    assert named - {None} <= {template.name for template in catalog.templates}


def test_search_needs_every_word_and_takes_each_as_text(lab):
    conclude(
        lab, name="100% <b>", board={"name": "b2"}, outcome={"state": "failed", "message": "OOM"}
    )
    lab.launch(name="sweep_a", matrix={"env.N": [9, 90, "größe"]}, board={"name": "b1"})
    lab.launch(name="sweepXa", params={"commands": ["a NUL: \0"]}, board={"name": "b1"})

    def found(words, **query):
        groups = lab.get("/search", q=words, **query)
        return {group["subject"]: [it["key"] for it in group["items"]] for group in groups}

    assert found("SWEEP_A") == {"campaign": ["2"], "run": ["4", "3", "2"]}
    assert found("%") == found("failed <b>") == {"campaign": ["1"], "run": ["1"]}
    assert found("b2") == {"board": ["b2"], "run": ["1"]}
    assert found("oom") == {"run": ["1"]}
    assert found("n=9") == {"run": ["2"]}
    assert found("sweep größe") == found("N=größe") == found("run #4") == {"run": ["4"]}
    assert found("sweep", subject="run", offset=1, limit=2) == {"run": ["4", "3"]}
    assert found("1", subject="run")["run"][0] == "1"
    assert list(found("stock")) == ["image"]
    for nothing in ("", " \0 ", "oom sweep", "' OR 1=1 --", "\\", "9" * 200, "²"):
        assert found(nothing) == {}
    assert lab.admin.get("/search", params={"q": "a " * 9}).status_code == 422


@pytest.mark.parametrize("problems", [[], [{"path": ["kind"], "message": "No.", "fix": "Mend."}]])
def test_a_new_board_is_put_to_its_hosts_agent(lab, problems):
    def add(host, name):
        return lab.admin.post("/boards", json={"host": host, "description": {"name": name}})

    assert add("elsewhere", "b3").status_code == 409
    assert add("h1", "b1").json()["problems"][0]["path"] == ["description", "name"]
    with ThreadPoolExecutor() as pool:
        adding = pool.submit(add, "h1", "b3")
        while "addition" not in (asked := json.loads(lab.agent.recv(timeout=30))):
            pass
        assert asked.pop("description") == {"name": "b3"}
        lab.agent.send(json.dumps({**asked, "inventory": "/srv/b.yaml", "problems": problems}))
        answer = adding.result().json()
    if problems:
        assert answer["problems"][0]["path"] == ["description", "kind"]
    else:
        assert answer == {"name": "b3", "inventory": "/srv/b.yaml"}
