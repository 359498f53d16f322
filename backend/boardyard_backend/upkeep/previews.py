# SPDX-License-Identifier: Apache-2.0
"""Remembers the plans that were shown, so that what is applied is what someone saw."""

import secrets
import threading
import time

from boardyard_backend.upkeep.planning import Plan

_LIFETIME_S = 3600
_MOST = 8


class Previews:
    def __init__(self) -> None:
        self._plans: dict[str, tuple[float, Plan]] = {}
        self._lock = threading.Lock()

    def add(self, plan: Plan) -> str:
        preview_id = secrets.token_hex(8)
        with self._lock:
            self._plans[preview_id] = time.monotonic() + _LIFETIME_S, plan
            if len(self._plans) > _MOST:
                del self._plans[next(iter(self._plans))]
        return preview_id

    def find(self, preview_id: str) -> Plan | None:
        expires, plan = self._plans.get(preview_id, (0, None))
        return plan if time.monotonic() < expires else None

    def forget(self, preview_id: str) -> None:
        with self._lock:
            self._plans.pop(preview_id, None)
