# SPDX-License-Identifier: Apache-2.0
"""Looks through a fixture, and the archives in it, for what must never be committed."""

import gzip
import io
import re
import tarfile
import zipfile
from collections.abc import Iterator

_PRIVATE_KEY = rb"PRIVATE KEY-----"
_HOST_PATH = rb"/(?:home|root|Users|work)/[\w.]|/tmp/tmp|/\.cache/|/site-packages/"


def findings(name: str, content: bytes, *words: str) -> Iterator[str]:
    """`words` are more to look for, such as the machine's name."""
    if inner := list(_members(name, content)):
        for member, data in inner:
            yield from findings(f"{name}/{member}", data, *words)
        return
    # A short name turns up by chance among binary numbers, so it must stand among text.
    named = (rb"[ -~]{6}(?<![\w-])%s(?![\w-])[ -~]{2}" % re.escape(w.encode()) for w in words)
    for pattern in (_PRIVATE_KEY, _HOST_PATH, *named):
        if found := re.search(pattern, content):
            yield f"{name} holds {found[0]!r} at byte {found.start()}"


def _members(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    if content.startswith(b"\x1f\x8b\x08"):
        yield "unpacked", gzip.decompress(content)
    elif content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as bundle:
            yield from ((member, bundle.read(member)) for member in bundle.namelist())
    elif name.endswith((".tar", ".tar.xz")):
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            for entry in archive:
                if file := archive.extractfile(entry):
                    yield entry.name, file.read()
