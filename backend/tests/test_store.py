# SPDX-License-Identifier: Apache-2.0
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from boardyard_backend.contracts import contracts
from boardyard_backend.store.blobs import BlobStore
from boardyard_backend.store.database import Database
from boardyard_backend.store.files import ArtifactFiles
from boardyard_backend.store.tables import ArtifactRow
from boardyard_schemas.problems import BadInputError


def test_a_database_from_the_future_is_left_alone(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/db", on_commit=lambda changes: None)
    database.migrate()
    with closing(sqlite3.connect(tmp_path / "db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(BadInputError, match="newer Boardyard"):
        database.migrate()


def test_a_row_read_before_its_stream_was_sealed_still_finds_the_bytes(tmp_path):
    files = ArtifactFiles(tmp_path / "streams", BlobStore(tmp_path / "blobs"))
    stale = ArtifactRow(id=1, sha256=None)
    files.append(stale, 0, b"whole")
    sha256 = files.seal(stale)
    files.drop_stream(stale.id)
    assert files.append(stale, 5, b" and more") == 5
    assert (files.path(stale).read_bytes(), files.seal(stale)) == (b"whole", sha256)


def test_generated_documents_are_current():
    for name, text in contracts().items():
        generated = Path(__file__).parents[2] / "schemas/generated" / name
        assert generated.read_text() == text, "run 'make generate'"


def test_an_upload_past_the_limit_is_refused_and_leaves_nothing(open_lab, tmp_path):
    with open_lab(tmp_path, max_upload_bytes=1000) as lab:
        before = {path for path in (tmp_path / "blobs").rglob("*") if path.is_file()}
        declared = lab.admin.post("/blobs", content=bytes(1001))
        undeclared = lab.admin.post("/blobs", content=iter([bytes(600), bytes(600)]))
        assert declared.status_code == undeclared.status_code == 413
        assert "1,000 bytes" in declared.json()["message"]
        assert {path for path in (tmp_path / "blobs").rglob("*") if path.is_file()} == before
        assert lab.admin.get(f"/blobs/{lab.upload(bytes(1000))}").content == bytes(1000)


def test_results_outlive_the_server(open_lab, tmp_path):
    with open_lab(tmp_path) as lab:
        _, [run] = lab.launch()
        lab.finish(lab.claim(run), files=[{"name": "out/é.txt", "sha256": lab.upload(b"kept")}])
    with open_lab(tmp_path) as lab:
        [artifact] = lab.attempt(run)["artifacts"]
        assert artifact["name"] == "out/é.txt"
        assert lab.admin.get(f"/artifacts/{artifact['id']}").content == b"kept"
