# SPDX-License-Identifier: Apache-2.0
import pytest
from e2e.harness.streambox import local_edge, pipeline, results_of
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments.streambox.params import Columns
from boardyard_workers.experiments.streambox.tables import lines
from boardyard_workers.experiments.streambox.tables.events import read_tables
from boardyard_workers.experiments.streambox.tables.output import write_results
from boardyard_workers.experiments.streambox.workload import Workload

CLEAN = "time,key,value\n100.5,3,1.25\n100.75,-4,-2\n102,3,1200.5\n"
EVENTS = [[500, 3, 125], [750, -4, -200], [2000, 3, 120050]]


def read(folder, content, **columns):
    path = folder / "events.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_tables([path], Columns(**{"decimals": 2, **columns}), 1000)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n102,3,1200.5", "\n# restarted, again\ntime,key,value,\n102,3,1200.5,"),
        CLEAN.replace("102,3,", "102,3.0,"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        "Plant 4, line 2\n\n" + CLEAN.replace("time,key,value", " Time , KEY,Value,,") + ",,\n\n",
        CLEAN.replace("1200.5", '"1,200.50"').replace("-2", "\u22122e0"),
        CLEAN.replace("\n102", "\n# restarted\ntime,key,value\n102"),
        'note,value,key,time\n"a,\nb",1.25,3,100.5\n,-2,-4,100.75\nc,1200.5,3,102',
    ],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, content):
    tables = read(tmp_path, content)
    assert tables.streams[0].tolist() == EVENTS
    assert tables.legend.origin_ms == 100_000


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "events.csv: It is empty."),
        ("time,key,value\n", "It has no events."),
        (CLEAN.replace("value", "values"), "No column is headed 'value'."),
        (CLEAN.replace("value", "value,Value"), "line 1: Two columns are headed 'value'."),
        (CLEAN + "103,3,n/a\n", "line 5: 'n/a' under 'value' is not a number."),
        (CLEAN + "103,3\n", "line 5: There are 3 headings, but this line has 2 cells."),
        (CLEAN + "103,3,1,5\n", "this line has 4 cells"),
        (CLEAN + "103,,1\n", "line 5: '' under 'key' is empty."),
        (CLEAN + "103,3,0.125\n", "more decimal places than columns.decimals"),
        (CLEAN + "103,3,3e7\n", "is beyond ±21474836.47"),
        (CLEAN + '103,3,"1\n', "line 5: This is not CSV"),
        ("time,key,value\n1700000000250,1,1\n", "columns.time_unit may be wrong"),
        ("time,key,value,rssi\n2,1,-71\n", "There are 4 headings, but this line has 3 cells."),
        ('time,key,value,note\n1,1,1,"a\n2,1,2,b\n3,1,3,c"\n', "line 2: A quote here swallows"),
        (CLEAN + "time,value,key\n103,1,3\n", "line 5: The columns change their order here."),
        ("time,key,value\n2026-10-25 02:59:59 CEST,1,1\n", "names its zone"),
        (CLEAN + "".join(f"{n},1,1\n" for n in range(20_001)), "fill 20,001 windows"),
        (CLEAN + "1e7,3,1\n", "The times span over 49 days."),
        ('time,key,value\n1,1,"1,250"\n', "The comma in 1,250 may mark decimals or thousands."),
        ("time,key,value\n01/02/2024 10:00,1,1\n", "may have its day or its month first"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_reason(tmp_path, content, said):
    with pytest.raises(BadInputError) as raised:
        read(tmp_path, content)
    assert said in str(raised.value)


@pytest.mark.parametrize(
    "dates", [("3/12/2024 1:00 PM", "3/13/2024 1:00 PM"), ("12.03.2024 13:00", "13.03.2024 13:00")]
)
def test_one_date_that_reads_one_way_settles_the_others(tmp_path, dates):
    tables = read(tmp_path, "time,key,value\n" + "".join(f"{date},1,1\n" for date in dates))
    assert tables.legend.origin_ms == 1_710_248_400_000
    assert tables.streams[0][:, 0].tolist() == [0, 86_400_000]


def test_events_can_be_sent_in_the_order_of_their_times(tmp_path):
    heading, *rows = CLEAN.splitlines()
    assert (
        read(tmp_path, "\n".join([heading, *rows[::-1]]), sort=True).streams[0].tolist() == EVENTS
    )


def test_a_file_past_the_limit_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MOST_BYTES", len(CLEAN) - 1)
    with pytest.raises(BadInputError, match="larger than the limit"):
        read(tmp_path, CLEAN)


def test_bad_lines_are_counted_if_they_are_skipped(tmp_path):
    tables = read(tmp_path, CLEAN + "soon,3,1\n103,3\n", skip_bad_lines=True)
    assert tables.streams[0].tolist() == EVENTS
    assert [line.partition(":")[0] for line in tables.bad_lines] == [
        "events.csv, line 5",
        "events.csv, line 6",
    ]


def test_results_come_back_in_the_files_own_names_dates_and_decimals(tmp_path):
    tables = read(
        tmp_path,
        "when,room,°C\n2026-03-01T10:00:00.2Z,Küche,20.5\n2026-03-01 11:00:00.4+01:00,=1+1,-3.25\n"
        "2026-03-01 10:00:00.9,Küche,21\n2026-03-01 10:00:02,007,0\n",
        time="when",
        key="room",
        value="°c",
    )
    workload = Workload(pipeline("avg_per_key"), tables.streams, decimals=2)
    _, _, windows = results_of(local_edge(tmp_path, workload))
    write_results(tmp_path / "results.csv", windows, workload, tables.legend)
    assert (tmp_path / "results.csv").read_text().splitlines() == [
        "window,key,average",
        "2026-03-01 10:00:00.000,'=1+1,-3.25",
        "2026-03-01 10:00:00.000,Küche,20.75",
        "2026-03-01 10:00:02.000,007,0.00",
    ]


CELLS = st.sampled_from(["1", "-2.5", "1,5", "1e99", "", "x", '"', "2026-01-31 10:00", "\0", "."])


@settings(
    max_examples=400, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
@given(st.lists(st.lists(CELLS | st.text(max_size=5), max_size=4), max_size=5), st.booleans())
def test_any_table_gives_events_or_a_refusal(tmp_path, rows, skips):
    content = "\n".join(";".join(row) for row in [["time", "key", "value"], *rows])
    try:
        tables = read(tmp_path, content, skip_bad_lines=skips)
    except BadInputError as error:
        assert error.source == "events.csv"  # noqa: PT017
    else:
        assert tables.streams[0].shape[1] == 3
