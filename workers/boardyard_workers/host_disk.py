# SPDX-License-Identifier: Apache-2.0
"""The lab host's own disk. When it is full, that is the lab's fault, and no board's or run's."""

import errno
import shutil
from contextlib import suppress

from boardyard_lab.runner import BoardFileError
from boardyard_schemas.units import bytes_text
from boardyard_workers.settings import HostSettings

# What failed for lack of room may have given a little back by the time we look.
_AS_GOOD_AS_FULL_BYTES = 4 << 20


def why_too_full(settings: HostSettings) -> str | None:
    """Why the host's boards should take no work."""
    if _free_bytes(settings) >= settings.reserve_bytes:
        return None
    short = f"has less than {bytes_text(settings.reserve_bytes)} free"
    return f"The disk of lab host {settings.host} {short}. Make room in {settings.home}."


def blame_full_disk(settings: HostSettings, error: BaseException | None = None) -> str | None:
    """What to say of a failure, if a full disk explains it."""
    if _lacked_room(error) or _free_bytes(settings) < _AS_GOOD_AS_FULL_BYTES:
        return f"The disk of lab host {settings.host} is full. Make room in {settings.home}."
    return None


def _lacked_room(error: BaseException | None) -> bool:
    if isinstance(error, BoardFileError):
        return False
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    return error is not None and _lacked_room(error.__cause__ or error.__context__)


def _free_bytes(settings: HostSettings) -> int:
    with suppress(OSError):
        settings.state_dir.mkdir(parents=True, exist_ok=True)
        return shutil.disk_usage(settings.state_dir).free
    return 0
