# SPDX-License-Identifier: Apache-2.0
"""Has a lab import a file."""

from boardyard.terminal import name_in_lab
from boardyard.traces.arguments import Reading
from boardyard_schemas.client import Client
from boardyard_schemas.files.errors import naming, refusal
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces import TraceInfo
from boardyard_schemas.traces.catalog import TraceListing
from boardyard_schemas.traces.importing.importer import preview_import
from boardyard_schemas.traces.importing.models import ImportLimits, ImportRequest

_SLOWEST_BYTES_A_SECOND = 100_000  # a packed log, parsed in Python on a busy server


def upload_and_import(client: Client, reading: Reading) -> tuple[TraceListing, list[str]]:
    """Also gives the warnings. What can be refused before a long upload is."""
    file, marks = reading.file, reading.marks
    with naming(str(file)):
        size, limits = file.stat().st_size, client.get("/imports/limits", ImportLimits)
        if size > limits.upload_bytes:
            message = f"It is larger than the lab's limit of {limits.upload_bytes:,} bytes."
            raise refusal(message, "Compress it with gzip, or split it.")
        preview = preview_import(
            file, reading.options, marks=marks, max_unpacked_bytes=limits.unpacked_bytes
        )
        if preview.problems:
            raise BadInputError(preview.problems)
        request = ImportRequest(
            blob=client.upload(file).sha256,
            name=name_in_lab(file, "trace"),
            options=reading.options,
            marks_blob=client.upload(marks).sha256 if marks else None,
        )
        timeout_s = 600 + size / _SLOWEST_BYTES_A_SECOND
        listing = client.post("/imports", request, TraceListing, timeout_s=timeout_s)
    return listing, client.get(f"/traces/{listing.id}", TraceInfo).notes.warnings
