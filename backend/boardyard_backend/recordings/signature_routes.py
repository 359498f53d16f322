# SPDX-License-Identifier: Apache-2.0
"""The lab vouches for recordings and manifests that its own workers made."""

from collections.abc import Callable
from pathlib import Path

from anyio import to_thread
from fastapi import APIRouter, Request

from boardyard_backend.accounts.access import ANYONE_SIGNED_IN, Worker
from boardyard_backend.accounts.auditing import note_detail
from boardyard_backend.artifacts.shelves import uploaded
from boardyard_backend.context import Backend, TheBackend
from boardyard_schemas.images import Blob
from boardyard_schemas.recordings.listings import SignatureRequest, SigningKey
from boardyard_schemas.recordings.soundness import refuse_to_sign_unsound

router = APIRouter(tags=["recordings"])


@router.get("/signing-key", dependencies=ANYONE_SIGNED_IN)
def get_signing_key(backend: TheBackend) -> SigningKey:
    return backend.signing_key.public()


@router.post("/signatures", status_code=201)
async def sign_recording(
    asked: SignatureRequest, caller: Worker, request: Request, backend: TheBackend
) -> Blob:
    """Stores a signed copy of a sound recording."""
    note_detail(request, detail := f"{asked.blob} from {caller.name}")
    limiter = backend.recordings.whole_reads
    signed = await to_thread.run_sync(_sign, backend, asked.blob, limiter=limiter)
    note_detail(request, f"{detail}, signed as {signed.sha256}")
    return signed


@router.post("/signatures/manifests", status_code=201)
def sign_manifest(
    asked: SignatureRequest, caller: Worker, request: Request, backend: TheBackend
) -> Blob:
    """Stores a TrustShadow manifest, which came without its signature, with the lab's."""
    from boardyard_schemas.manifests import layout

    note_detail(request, f"{asked.blob} from {caller.name}")
    with uploaded(backend, "blob", asked.blob).open("rb") as file:
        signed = layout.sign(file.read(layout.MAX_BYTES), backend.signing_key.private())
    backend.room.require(len(signed))
    return _store(backend, lambda target: target.write_bytes(signed))


def _sign(backend: Backend, sha256: str) -> Blob:
    from boardyard_schemas.recordings.inspecting.inspector import Inspector
    from boardyard_schemas.recordings.reader import Recording
    from boardyard_schemas.recordings.signing import sign

    source = uploaded(backend, "blob", sha256)
    backend.room.require(source.stat().st_size)
    recording = Recording.open(source, "the recording")
    refuse_to_sign_unsound(Inspector(recording, backend.recordings.catalog()).verdict(()))
    return _store(backend, lambda target: sign(recording, target, backend.signing_key.private()))


def _store(backend: Backend, write: Callable[[Path], object]) -> Blob:
    with backend.blobs.workspace() as folder:
        write(target := Path(folder, "signed"))
        blob = backend.blobs.adopt(target)
        backend.blobs.find(blob.sha256)  # so that clean-up spares it, as it does an upload
    return blob
