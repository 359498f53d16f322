# SPDX-License-Identifier: Apache-2.0
from datetime import UTC, datetime, timedelta

import httpx
import numpy as np
import pytest

from boardyard.supervision.ports import claim_ports
from boardyard_backend.series.influx import Influx
from boardyard_schemas.traces import Channel, TraceHeader, TraceWriter

AWKWARD_NAME = 'a b,c=d"\nother,tag=1 value=9'


def two_second_trace(path):
    """Rail a climbs by a watt each 100 ms; rail b holds half a watt."""
    header = TraceHeader(
        origin="modelled",
        source="test",
        started_at=datetime.now(UTC) - timedelta(seconds=3),
        channels=[Channel(rail="a"), Channel(rail="b")],
        rate_hz=1000,
        sample_kind="mean",
    )
    with TraceWriter(path, header) as writer:
        writer.append(0, [np.arange(2000) // 100, np.full(2000, 0.5)])
    return path.read_bytes()


def test_series_are_filled_in_after_an_outage(open_lab, serve_part, tmp_path):
    port = claim_ports(count=2)
    influx = f"http://127.0.0.1:{port}"

    def query(statement):
        answer = httpx.get(f"{influx}/query", params={"db": "boardyard", "q": statement}).json()
        series = answer["results"][0].get("series", [{"values": []}])
        return [row[1:] for row in series[0]["values"]]

    with open_lab(tmp_path, influx_url=influx) as lab:
        _, [run] = lab.launch()
        assignment = lab.claim(run)
        trace = assignment["boards"][0]["trace_stream"]
        lab.append(trace, 0, two_second_trace(tmp_path / "t.trace"))
        window = lab.get(f"/traces/{trace}/window", start_ns=0, end_ns=2 * 10**9)
        assert window["total"]["energy_j"] == pytest.approx(20)
        metric = {"value": 7.25, "unit": "", "origin": "emulated"}
        lab.finish(assignment, metrics={AWKWARD_NAME: metric})
        assert lab.admin.get("/power").status_code == 503

        with serve_part("influxdb", port):
            power = lab.until(lambda: query(f"SELECT watts FROM power WHERE run = '{run}'"))
            assert power == [[step + 0.5] for step in range(20)]
            assert query("SELECT mean(watts) FROM rail_power WHERE rail = 'b'") == [[0.5]]
            metrics = lab.until(lambda: query("SELECT value, metric, origin FROM metric"))
            assert metrics == [[7.25, AWKWARD_NAME.replace("\n", " "), "emulated"]]
            assert lab.until(lambda: query("SELECT last(runs) FROM queue")) == [[0]]
            [recent] = lab.get("/power")["boards"]
            assert (recent["board"], recent["origin"]) == ("b1", "modelled")
            assert recent["power_w"] == [watts for [watts] in power]
            history = lab.get("/boards/b1/history", hours=1)
            assert history["attempts"] == {"passed": 1}
            assert [interval["shares"] for interval in history["states"]][:1] == [{"idle": 1}]
            assert all(0.5 <= watts <= 19.5 for watts in history["power"][0]["mean_w"])
            assert lab.get("/boards/b2/history")["power"] == []
            hostile = "b1' OR board =~ /.*/ --"
            found = Influx(influx).query("SELECT * FROM power WHERE board = $name", name=hostile)
            assert found == []
