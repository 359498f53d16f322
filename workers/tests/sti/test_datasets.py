# SPDX-License-Identifier: Apache-2.0
"""Data sets from folders, and from a stand-in for the Hugging Face hub on loopback."""

import hashlib
import io
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments.sti.datasets import load_dataset
from boardyard_workers.experiments.sti.datasets.folders import read_tsv

COMMIT = "a" * 40
PLAIN = "sentence\tlabel\ngood\t1\nbad\t0\n"


def parquet(**columns):
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


def pairs(word):
    return parquet(sentence1=[word], sentence2=["b"], label=[1], idx=[0])


REPOSITORIES = {
    "stanfordnlp/sst2": {
        "data/train-00000-of-00002.parquet": parquet(sentence=["a\tb\nc "], label=[1]),
        "data/train-00001-of-00002.parquet": parquet(sentence=["d"], label=[0]),
        "data/validation-00000-of-00001.parquet": parquet(sentence=["é"], label=[0]),
        "data/test-00000-of-00001.parquet": parquet(sentence=["hidden"], label=[-1]),
    },
    "nyu-mll/glue": {
        f"{task}/{split}-00000-of-00001.parquet": pairs(task)
        for task in ("rte", "wnli")
        for split in ("train", "validation")
    },
    "some/damaged": {"data/train-0.parquet": pairs("a")[:-9]},
    "some/undivided": {"data/train-0.parquet": pairs("a")},
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        self.server.agents.append(self.headers["User-Agent"])
        body = self._body(urlsplit(self.path).path)
        self.send_response(404 if body is None else 200)
        body = body or b""
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def _body(self, path):
        for name, files in REPOSITORIES.items():
            if path.startswith(f"/api/datasets/{name}/tree/"):
                listed = [
                    {"type": "file", "path": p, "size": len(b), "oid": hashlib.sha1(b).hexdigest()}
                    for p, b in files.items()
                ]
                return json.dumps(listed).encode()
            if path.startswith(f"/api/datasets/{name}"):
                siblings = [{"rfilename": file} for file in files]
                return json.dumps({"id": name, "sha": COMMIT, "siblings": siblings}).encode()
            if found := files.get(path.removeprefix(f"/datasets/{name}/resolve/{COMMIT}/")):
                return found
        return None

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    """Every test has it, so that none can reach the real one."""
    really_connect = socket.create_connection

    def connect(address, *arguments, **options):
        assert address == server.server_address
        return really_connect(address, *arguments, **options)

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.agents = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(socket, "create_connection", connect)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("BOARDYARD_DATASETS", raising=False)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
        yield server
        server.shutdown()


def folder_of(path, content=PLAIN):
    path.mkdir(parents=True, exist_ok=True)
    for name in ("train.tsv", "dev.tsv"):
        (path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return str(path)


def refusal_of(name):
    with pytest.raises(BadInputError) as caught:
        load_dataset(name)
    return str(caught.value)


@pytest.mark.parametrize(
    ("content", "row"),
    [
        ('sentence\tlabel\n"unclosed \t1\n', ('"unclosed', None, 1)),
        ("gj04\t0\t*\tHim saw I.\n", ("Him saw I.", None, 0)),
        ("\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\n1\t7\t8\ta\tb\n", ("a", "b", 1)),
        ("id\tqid1\tqid2\tquestion1\tquestion2\tis_duplicate\n0\t1\t2\ta\tb\t0\n", ("a", "b", 0)),
        ("index\tquestion\tsentence\tlabel\n0\ta\tb\tentailment\n", ("a", "b", "entailment")),
        ("sentence1\tsentence2\tlabel1\tgold_label\na\tb\tx\tNeutral", ("a", "b", "neutral")),
        ("\r\n Label\tText \t\r\n\t\r\n1.0\t映画\u2028です\t\r\n\r\n", ("映画\u2028です", None, 1)),
        ("sentence\tlabel\n\t0\n", ("", None, 0)),
    ],
)
def test_glues_layouts_and_a_spreadsheets_habits(tmp_path, content, row):
    data = load_dataset(folder_of(tmp_path, content))
    assert data.train == data.dev == [row]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "train.tsv: This is empty."),
        ("sentence\tlabel\n", "train.tsv: There are only headings."),
        ("sentence,label\na,1\n", "line 1: The columns of a text and its label are not among"),
        ("sentence1\tsentence2\tscore\na\tb\t3.8\n", "line 1: The columns of a text"),
        (PLAIN + "torn\n", "line 4: There should be 2 fields, but there are 1."),
        (PLAIN + "a\tb\t1\n", "line 4: There should be 2 fields, but there are 3."),
        (PLAIN + "a\t-1\n", "line 4: The label '-1' is not a class."),
        (PLAIN + "a\t0.5\n", "line 4: The label '0.5' is not a class."),
        (PLAIN.encode() + b"caf\xe9\t1\n", "line 4: This is not UTF-8."),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, content, said):
    assert said in refusal_of(folder_of(tmp_path, content))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.binary(max_size=3) | st.sampled_from([b"\t", b"\n", b"\r", b"1", b"a\t0\n"])))
def test_any_bytes_are_read_or_refused(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzzed.tsv"
    path.write_bytes(b"sentence\tlabel\n" + b"".join(pieces))
    try:
        rows = read_tsv(path)
    except BadInputError:
        return
    assert rows
    assert not any(set(row.text) & set("\t\r\n") for row in rows)


def test_a_folder_by_name_comes_before_the_hub(tmp_path, monkeypatch, hub):
    folder = folder_of(tmp_path / "shelf/SST-2")
    monkeypatch.setenv("BOARDYARD_DATASETS", str(tmp_path / "shelf"))
    assert load_dataset("sst2").source == folder
    assert "There is no such folder." in refusal_of(f"{folder}x")
    (tmp_path / "shelf/SST-2/dev.tsv").unlink()
    assert "dev.tsv: There is no such file." in refusal_of("sst2")
    assert hub.agents == []


def test_the_sample_is_balanced_and_shares_no_sentence():
    data = load_dataset("sample")
    assert [sum(row.label for row in rows) for rows in (data.train, data.dev)] == [80, 20]
    assert len({row.text for row in (*data.train, *data.dev)}) == 200


def test_the_hub_serves_once_and_then_its_cache(hub):
    data = load_dataset("sst2")
    assert (data.train, data.dev) == ([("a b c", None, 1), ("d", None, 0)], [("é", None, 0)])
    assert load_dataset("rte").dev == [("rte", "b", 1)]
    # With telemetry, it would go on to name what else is installed.
    assert {agent.rpartition("; ")[2].partition("/")[0] for agent in hub.agents} == {"python"}
    hub.shutdown()
    hub.server_close()
    assert load_dataset("sst2") == data
    assert "did not give some/other: it cannot be reached." in refusal_of("some/other")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("nyu-mll/glue", "It has 2 subsets. Name one, as in nyu-mll/glue/rte."),
        ("some/damaged", "train-0.parquet: This cannot be read"),
        ("some/undivided", "It has no validation split"),
        ("some/missing", "did not give some/missing: it answered 404. Put train.tsv and dev.tsv"),
        ("reviews", "is no name on the Hugging Face hub"),
    ],
)
def test_what_the_hub_cannot_give_is_refused(name, said):
    assert said in refusal_of(name)
