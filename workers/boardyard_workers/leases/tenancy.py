# SPDX-License-Identifier: Apache-2.0
"""All that the work of a lease has to hand."""

from collections.abc import Iterable
from functools import partial

from boardyard_lab.builds import file_sha256
from boardyard_schemas.client import Client
from boardyard_schemas.dispatch import Grant, StreamPosition
from boardyard_workers.attempts.blob_cache import BlobCache
from boardyard_workers.leases.bench import Bench
from boardyard_workers.leases.lease import Lease
from boardyard_workers.patience import patiently
from boardyard_workers.pipes import Pipe
from boardyard_workers.settings import WorkerSettings
from boardyard_workers.spool import Spool


class Tenancy:
    def __init__(
        self, settings: WorkerSettings, client: Client, grant: Grant, spool: Spool, bell: Pipe
    ) -> None:
        self.settings = settings
        self.client = client
        self.spool = spool
        self.path = f"/leases/{grant.lease_id}"
        self.lease = Lease(client, grant, bell)
        self.bench = Bench(settings, grant, spool)
        self.blobs = BlobCache(client, settings.state_dir)

    def flush(self, streams: Iterable[int | None]) -> dict[int, str]:
        """Sends what the agent has not yet carried, and returns each stream's hash."""
        hashes = {}
        for stream in filter(None, streams):
            if (path := self.spool.stream_path(stream)).exists():
                patiently(partial(self._send_rest, stream))
                hashes[stream] = file_sha256(path)
        return hashes

    def _send_rest(self, stream: int) -> None:
        send = partial(self.client.patch_bytes, f"/streams/{stream}", answer=StreamPosition)
        for piece in self.spool.pieces(stream, send(b"", offset=0).size):
            send(piece.data, offset=piece.offset)
