# SPDX-License-Identifier: Apache-2.0
"""Images: registering uploaded parts under a name, and finding them again."""

import hashlib
import json
import re

from fastapi import APIRouter, HTTPException
from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import PEOPLE_ONLY, Person, is_admin
from boardyard_backend.catalog.recipes import builders
from boardyard_backend.context import Reading, TheBackend
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.blobs import BlobStore
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ImageRow
from boardyard_schemas.images import (
    Blob,
    Image,
    ImageContent,
    IncludedRecording,
    NewImage,
    PartName,
)
from boardyard_schemas.problems import BadInputError, FieldPath, suggest

router = APIRouter(tags=["catalog"], dependencies=PEOPLE_ONLY)

_ID_PREFIX = re.compile("[0-9a-f]{8,}")
_NEWEST_FIRST = select(ImageRow).order_by(ImageRow.created_at.desc(), ImageRow.id.desc())


def newest_image(session: Session, name: str) -> ImageRow | None:
    """The one that the name means, so none that has recordings built in."""
    return session.scalar(_NEWEST_FIRST.filter_by(name=name, recordings=None).limit(1))


def resolve_image(session: Session, reference: str, place: FieldPath) -> ImageContent:
    """The newest image of that name, or else the one whose id starts so."""
    image = newest_image(session, reference)
    if image is None and _ID_PREFIX.fullmatch(reference):
        matches = session.scalars(_NEWEST_FIRST.where(ImageRow.digest.startswith(reference))).all()
        if len({match.digest for match in matches}) > 1:
            raise BadInputError.at(place, "Several images' ids start so.", "Give more digits.")
        image = next(iter(matches), None)
    if image is None and reference in builders(session):
        raise BadInputError.at(place, f"'{reference}' has not been built yet.", "Build it first.")
    if image is None:
        names = {*session.scalars(select(ImageRow.name)), *builders(session)}
        fix = suggest(reference, names) if names else "Upload it first."
        raise BadInputError.at(place, f"There is no image named '{reference}'.", fix)
    return content_of(image)


@router.get("/images")
def list_images(session: Reading) -> list[Image]:
    """Newest first."""
    return [_view(image) for image in session.scalars(_NEWEST_FIRST)]


@router.post("/images", status_code=201)
def create_image(new: NewImage, caller: Person, backend: TheBackend) -> Image:
    """Makes these parts the newest image of the name. Upload them to /api/blobs first."""
    with backend.database.writing() as session:
        _check_name(session, new.name, caller)
        image = store_image(session, backend.blobs, new, caller.user_id)
        return _view(image)


def store_image(
    session: Session,
    blobs: BlobStore,
    new: NewImage,
    owner_id: int,
    recordings: tuple[IncludedRecording, ...] | None = None,
) -> ImageRow:
    parts = {part: _uploaded(blobs, part, sha256) for part, sha256 in new.parts.items()}
    content = json.dumps([new.parts, new.kernel_args], sort_keys=True)
    digest = hashlib.sha256(content.encode()).hexdigest()
    image = session.scalar(select(ImageRow).filter_by(name=new.name, digest=digest))
    if image is None:
        image = ImageRow(name=new.name, digest=digest, owner_id=owner_id)
        image.parts, image.kernel_args = parts, new.kernel_args
        session.add(image)
    elif recordings and not image.recordings:  # they changed no byte, so the name may mean it
        return image
    image.recordings = recordings
    image.description = new.description or image.description or ""
    image.sources = new.sources or image.sources or {}
    image.created_at, image.fingerprint = now(), None
    session.flush()
    announce(session, "images")
    announce(session, "builds")
    return image


def is_stored(blobs: BlobStore, image: ImageContent) -> bool:
    return all(blobs.find(part.sha256) for part in image.parts.values())


def check_stored(blobs: BlobStore, image: ImageContent, place: FieldPath) -> None:
    """Call it before giving an image new work. It also keeps clean-up off the parts meanwhile."""
    if not is_stored(blobs, image):
        message = f"Clean-up has removed the image {image.name} {image.id[:12]}."
        raise BadInputError.at(place, message, "Upload it again, or use another in a new campaign.")


def check_may_build(session: Session, name: str, caller: TokenRow) -> None:
    """Anyone may, unless the name was someone's for uploads before a host could build it."""
    if (first := _first_of_name(session, name)) and first.fingerprint is None:
        _check_owner(first, caller)


def _first_of_name(session: Session, name: str) -> ImageRow | None:
    return session.scalar(select(ImageRow).filter_by(name=name).order_by(ImageRow.id).limit(1))


def _check_owner(first: ImageRow, caller: TokenRow) -> None:
    if first.owner_id != caller.user_id and not is_admin(caller):
        message = f"The image name '{first.name}' belongs to {first.owner.name}. Choose another."
        raise HTTPException(403, message)


def _check_name(session: Session, name: str, caller: TokenRow) -> None:
    """Campaigns boot whatever bears a name, so it belongs to whoever used it first."""
    first = _first_of_name(session, name)
    if first and first.fingerprint is None:
        _check_owner(first, caller)
    elif (first or name in builders(session)) and not is_admin(caller):
        raise HTTPException(403, f"The lab builds '{name}' from its sources. Choose another name.")
    shadowed = select(ImageRow.id).where(ImageRow.digest.startswith(name)).limit(1)
    if first is None and _ID_PREFIX.fullmatch(name) and session.scalar(shadowed):
        raise BadInputError.at(("name",), "Another image's id starts so.", "Choose another name.")


def _uploaded(blobs: BlobStore, part: PartName, sha256: str) -> Blob:
    blob = blobs.find(sha256)
    if blob is None:
        raise BadInputError.at(("parts", part), "This blob is not here.", "Upload it first.")
    if blob.size == 0:
        raise BadInputError.at(("parts", part), "This file is empty.", "Choose another.")
    return blob


def content_of(image: ImageRow) -> ImageContent:
    return ImageContent(
        id=image.digest, name=image.name, parts=image.parts, kernel_args=image.kernel_args
    )


def _view(image: ImageRow) -> Image:
    return Image(
        **dict(content_of(image)),
        description=image.description,
        sources=image.sources,
        signing_key=image.signing_key,
        recordings=image.recordings or (),
        owner=image.owner.name,
        created_at=image.created_at,
    )
