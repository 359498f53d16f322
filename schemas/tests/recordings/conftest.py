# SPDX-License-Identifier: Apache-2.0
import pytest

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.importing.importer import opened
from boardyard_schemas.recordings.inspecting.inspector import Inspector
from boardyard_schemas.recordings.models import RecordingImportOptions


@pytest.fixture
def inspect(tmp_path):
    """Takes a path, or a file's text or bytes."""

    def inspect(source, *devices, catalog=None):
        if isinstance(source, str | bytes):
            content, source = (
                source.encode() if isinstance(source, str) else source,
                tmp_path / "log",
            )
            source.unlink(missing_ok=True)  # the last one may still be mapped
            source.write_bytes(content)
        catalog = catalog or Catalog()
        with opened(source, catalog, RecordingImportOptions(devices=list(devices))) as recording:
            return Inspector(recording, catalog)

    return inspect


@pytest.fixture
def refused(inspect):
    def refused(source, *devices):
        with pytest.raises(BadInputError) as caught:
            inspect(source, *devices)
        return str(caught.value)

    return refused
