# SPDX-License-Identifier: Apache-2.0
"""Which lab host builds an image, and whether the lab's copy is of that host's sources."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from boardyard_backend.recordings.signing_key import LabKey
from boardyard_backend.store.tables import HostRow, ImageRow
from boardyard_schemas.builds import Standing

_OF_NO_SOURCES = "outdated"


def builders(session: Session) -> dict[str, HostRow]:
    """By image name. Always the same one of those online, or hosts would undo each other's work."""
    hosts = sorted(session.scalars(select(HostRow)), key=lambda host: (not host.online, host.name))
    found: dict[str, HostRow] = {}
    for host in hosts:
        for name in host.firmware.images if host.firmware else ():
            found.setdefault(name, host)
    return found


def standing(newest: ImageRow | None, host: HostRow) -> Standing:
    if newest is None:
        return "unbuilt"
    if newest.fingerprint is None:
        return "uploaded"
    is_current = host.firmware and newest.fingerprint == host.firmware.fingerprint
    return "current" if is_current else "stale"


def outdate_other_keys(session: Session, key: LabKey) -> None:
    """Makes stale the images that trust another key. The lab's changes only while it is down."""
    keyed = ImageRow.signing_key.is_not(None), ImageRow.fingerprint.is_not(None)
    if session.scalar(select(ImageRow.id).where(*keyed).limit(1)):
        others = update(ImageRow).where(*keyed, ImageRow.signing_key != key.public().hex)
        session.execute(others.values(fingerprint=_OF_NO_SOURCES))
