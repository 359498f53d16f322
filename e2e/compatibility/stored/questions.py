# SPDX-License-Identifier: Apache-2.0
"""Asks the API about everything that a data folder holds."""

import httpx
from e2e.compatibility.stored.answers import Json, ask

_LISTS = ("users", "tokens", "worker-tokens", "audit", "boards", "images", "pins")


class _Interview:
    def __init__(self, api: httpx.Client) -> None:
        self._api = api
        self.record: list[Json] = []

    def __call__(self, path: str, body: Json = None) -> Json:
        answer = ask(self._api, path, body)
        self.record.append({"path": path, "body": body, "answer": answer})
        return answer


def ask_everything(api: httpx.Client) -> list[Json]:
    asked = _Interview(api)
    for name in _LISTS:
        asked(f"/{name}")
    for campaign in asked("/campaigns")["items"]:
        _campaign(asked, campaign["id"])
    for trace in asked("/traces")["items"]:
        _trace(asked, trace["id"])
    for recording in asked("/recordings")["items"]:
        for part in ("", "/events", "/statistics"):
            asked(f"/recordings/{recording['id']}{part}")
    asked("/devices/cipher")
    for schedule in asked("/schedules"):
        asked(f"/schedules/{schedule['id']}")
        asked(f"/schedules/{schedule['id']}/firings")
    for report in asked("/reports")["items"]:
        for item in asked(f"/reports/{report['id']}")["items"]:
            asked("/results/dataset", {"item": item["id"]})
            asked("/results/answer", {"source": {"item": item["id"]}, "exhibit": item["exhibit"]})
    return asked.record


def _campaign(asked: _Interview, number: int) -> None:
    for part in ("", "/results.json", "/runs.csv"):
        asked(f"/campaigns/{number}{part}")
    asked("/results/dataset", {"campaigns": [number]})
    for run in asked(f"/campaigns/{number}/runs")["items"]:
        for attempt in asked(f"/runs/{run['id']}")["attempts"]:
            for artifact in attempt["artifacts"]:
                _artifact(asked, artifact)


def _artifact(asked: _Interview, artifact: Json) -> None:
    number = artifact["id"]
    asked(f"/artifacts/{number}")
    if artifact["kind"] in ("log", "lanes"):
        asked(f"/{'logs' if artifact['kind'] == 'log' else 'lanes'}/{number}")
    elif artifact["kind"] == "observed":
        _trace(asked, number)
    elif artifact["name"].endswith(".view.json"):
        asked(f"/views/{number}")


def _trace(asked: _Interview, number: int) -> None:
    info = asked(f"/traces/{number}")
    whole = f"start_ns={info['start_ns']}&end_ns={info['end_ns']}"
    for part in ("phases", f"window?{whole}", f"view?pixels=20&{whole}"):
        asked(f"/traces/{number}/{part}")
