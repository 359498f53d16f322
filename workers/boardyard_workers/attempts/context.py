# SPDX-License-Identifier: Apache-2.0
"""What an experiment is handed for one run."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from boardyard_schemas.base import Origin
from boardyard_schemas.client import Client
from boardyard_schemas.experiments import parse_file_reference
from boardyard_schemas.recordings.listings import SigningKey
from boardyard_workers.attempts.blob_cache import BlobCache
from boardyard_workers.attempts.booted_board import LeasedBoard
from boardyard_workers.attempts.findings import Findings, have_signed
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.experiments import Show
from boardyard_workers.patience import patiently


@dataclass
class AttemptContext:
    boards: Mapping[str, LeasedBoard]
    repeat: int
    scratch: Path
    _journal: Journal
    _findings: Findings
    _blobs: BlobCache
    _client: Client

    @contextmanager
    def unrecorded(self) -> Iterator[Self]:
        """One whose numbers, phases and files are dropped, and whose processes end with it."""
        findings = Findings(None)
        with ExitStack() as stack:
            boards = {
                role: stack.enter_context(board.unrecorded(findings))
                for role, board in self.boards.items()
            }
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=self.scratch)))
            yield replace(self, boards=boards, scratch=scratch, _findings=findings)

    def step(self, name: str) -> AbstractContextManager[Show]:
        return self._journal.step(name)

    def log(self, text: str) -> None:
        self._journal.log(text)

    def metric(self, name: str, value: float, unit: str, origin: Origin) -> None:
        self._findings.add_metric(name, value, unit, origin)

    def samples(self, name: str, values: Iterable[float], unit: str, origin: Origin) -> None:
        self._findings.add_samples(name, values, unit, origin)

    def fetch(self, file: str) -> Path:
        if (uploaded := parse_file_reference(file)) is None:
            raise ValueError(f"{file!r} is not the value of an InputFile parameter")
        sha256, name = uploaded
        copy = Path(tempfile.mkdtemp(dir=self.scratch), name)
        return shutil.copyfile(self._blobs.fetch(sha256), copy)

    def keep(self, path: Path, name: str | None = None) -> None:
        self._findings.add_file(path, name or path.name)

    def keep_recording(self, path: Path, name: str | None = None, *, sign: bool = False) -> Path:
        name = name or path.name
        kept = Path(tempfile.mkdtemp(dir=self.scratch), path.name)
        if sign:  # in a warm-up too, as the experiment may go on to replay it
            shutil.copyfile(self._blobs.fetch(have_signed(self._client, path, name)), kept)
        else:
            shutil.copyfile(path, kept)
        self._findings.add_recording(kept, name)
        return kept

    def sign_manifest(self, unsigned: bytes) -> bytes:
        path = Path(tempfile.mkdtemp(dir=self.scratch), "manifest")
        path.write_bytes(unsigned)
        signed = have_signed(self._client, path, path.name, "/signatures/manifests")
        return self._blobs.fetch(signed).read_bytes()

    def signing_key(self) -> bytes:
        return bytes.fromhex(patiently(lambda: self._client.get("/signing-key", SigningKey)).hex)
