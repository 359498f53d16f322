# SPDX-License-Identifier: Apache-2.0
import numpy as np
import pytest

from boardyard_schemas.traces import Channel, Marker, TraceHeader, TraceWriter


class Study:
    """Runs sweeps of env.LEVEL, in which t is the level plus a tenth of the repeat."""

    def __init__(self, lab, folder):
        self.lab = lab
        self._trace = folder / "draft.trace"

    def sweep(self, name="sweep", levels=(1, 2), repeats=2, fail=(), **keys):
        self.lab.report()
        matrix = {"env.LEVEL": list(levels)}
        campaign, _ = self.lab.launch(name=name, matrix=matrix, repeats=repeats, **keys)
        return self.carry_out(campaign, fail)

    def carry_out(self, campaign, fail=()):
        """`fail` names levels."""
        lab = self.lab
        for run in self.runs(campaign):
            if run["state"] in ("queued", "running"):
                ended = [a for a in lab.get(f"/runs/{run['id']}")["attempts"] if a["finished_at"]]
                self._finish(lab.claim(run["id"], len(ended) + 1), fail)
        lab.worker.put(f"/campaigns/{campaign}/summary", json={})
        return campaign

    def runs(self, campaign):
        return self.lab.get(f"/campaigns/{campaign}/runs")["items"]

    def _finish(self, assignment, fail):
        level = assignment["params"]["env"]["LEVEL"]
        value = level + assignment["repeat"] / 10
        kind = {"unit": "s", "origin": "emulated"}
        blob = self.lab.upload(np.array([value - 1, value + 1]).tobytes())
        self.lab.append(assignment["boards"][0]["trace_stream"], 0, self._trace_of(level))
        self.lab.finish(
            assignment,
            "failed" if level in fail else "passed",
            metrics={"t": {"value": value, **kind}},
            samples=[{"name": "t", "count": 2, "sha256": blob, **kind}],
        )

    def _trace_of(self, level):
        """1 W until the mark, which comes `level` seconds in, and then 10 W a level for one."""
        facts = {"origin": "modelled", "source": "test", "rate_hz": 1000, "sample_kind": "mean"}
        self._trace.unlink(missing_ok=True)
        with TraceWriter(self._trace, TraceHeader(channels=[Channel(rail="a")], **facts)) as writer:
            writer.append(0, [np.repeat([1.0, 10.0 * level], [1000 * level, 1000])])
            writer.mark(Marker(kind="instant", name="go", time_ns=level * 10**9))
        return self._trace.read_bytes()

    def question(self, source, **exhibit):
        source = source if isinstance(source, dict) else {"campaigns": source}
        return {"source": source, "exhibit": {"metrics": ["t"], "rows": ["env.LEVEL"]} | exhibit}

    def post(self, path, body, by=None):
        answer = (by or self.lab.admin).post(path, json=body)
        assert answer.is_success, answer.text
        return answer.json()

    def ask(self, source, by=None, **exhibit):
        return self.post("/results/answer", self.question(source, **exhibit), by)

    def values(self, source, **exhibit):
        cells = self.ask(source, **exhibit)["pivot"]["cells"]
        return [cell["estimate"]["value"] for row in cells for cell in row]

    def exclude(self, run, reason="The fan had stopped."):
        self.lab.admin.put(f"/runs/{run}/exclusion", json={"reason": reason}).raise_for_status()

    def report(self, name, campaigns, **exhibit):
        """With one item. Returns the paths of both, and the item as a source."""
        report = f"/reports/{self.post('/reports', {'name': name})['id']}"
        item = self.post(f"{report}/items", {"name": "main", **self.question(campaigns, **exhibit)})
        return report, f"{report}/items/{item['id']}", {"item": item["id"]}

    def news(self, report):
        found = self.lab.get(report)
        [listed] = [each for each in self.lab.get("/reports")["items"] if each["id"] == found["id"]]
        assert listed["outdated"] == found["outdated"] == bool(found["items"][0]["news"])
        return found["items"][0]["news"]


@pytest.fixture(scope="module")
def lab(open_lab, tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("results")) as lab:
        yield lab


@pytest.fixture(scope="session")
def study_in(tmp_path_factory):
    return lambda lab: Study(lab, tmp_path_factory.mktemp("study"))


@pytest.fixture
def study(lab, study_in):
    return study_in(lab)
