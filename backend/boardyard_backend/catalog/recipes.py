# SPDX-License-Identifier: Apache-2.0
"""Which lab host builds an image, and whether the lab's copy is of that host's sources."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.store.tables import HostRow, ImageRow
from boardyard_schemas.builds import Standing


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
