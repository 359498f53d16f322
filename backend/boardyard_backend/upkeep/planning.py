# SPDX-License-Identifier: Apache-2.0
"""Works out what some rules would remove, and changes nothing."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, get_args

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard_backend.context import Backend
from boardyard_backend.store.account_tables import AuditRow
from boardyard_backend.store.blobs import is_awaited
from boardyard_backend.store.columns import now
from boardyard_backend.store.tables import AttemptRow
from boardyard_backend.upkeep.holdings import Holding, survey
from boardyard_schemas.runs import RunState
from boardyard_schemas.storage import Cleanup, CleanupRules, KeptBecause, Removal, StoredKind


@dataclass(frozen=True)
class Doomed:
    holding: Holding
    rule: Literal["age", "quota"]
    blobs: Mapping[str, int]
    """The sizes of those that go with it."""

    def removal(self) -> Removal:
        holding = self.holding
        assert holding.kind
        return Removal(
            kind=holding.kind,
            id=holding.id,
            name=holding.name,
            used_at=holding.used_at,
            rule=self.rule,
            files=len(holding.hashes if holding.kind == "image" else holding.rows),
            freed_bytes=sum(self.blobs.values()),
        )


@dataclass(frozen=True)
class Plan:
    doomed: Sequence[Doomed]
    unused: Mapping[str, int]
    audit_before: datetime
    audit_entries: int
    stored_bytes: int
    later_bytes: int
    kept_bytes: dict[KeptBecause, int]

    def summary(self) -> Cleanup:
        removals = tuple(doomed.removal() for doomed in self.doomed)
        unused_bytes = sum(self.unused.values())
        return Cleanup(
            removals=removals,
            unused_uploads=len(self.unused),
            unused_bytes=unused_bytes,
            audit_entries=self.audit_entries,
            freed_bytes=unused_bytes + sum(removal.freed_bytes for removal in removals),
        )


def plan_cleanup(backend: Backend, rules: CleanupRules, sparing: timedelta = timedelta()) -> Plan:
    """Whatever the rules say, nothing goes that has been used within `sparing`."""
    at = now()
    audit_before = at - timedelta(days=rules.audit_days)
    stored = dict(backend.blobs.scan())
    with backend.database.reading() as session:
        holdings, since = survey(session), awaited_since(backend, session)
        old_entries = select(func.count()).where(AuditRow.at < audit_before)
        audit_entries = session.execute(old_entries).scalar_one()
    sizes = {sha256: status.st_size for sha256, status in stored.items()}
    holders = Counter(sha256 for holding in holdings for sha256 in holding.hashes)
    open_bytes = backend.files.open_bytes()
    held_bytes = open_bytes + sum(sizes[sha256] for sha256 in sizes if holders[sha256])
    stored_bytes = open_bytes + sum(sizes.values())

    def let_go(hashes: Iterable[str]) -> dict[str, int]:
        return {h: sizes.pop(h) for h in hashes if not is_awaited(stored[h], since)}

    unused, doomed = let_go(sizes.keys() - holders.keys()), []
    for holding in sorted(holdings, key=lambda h: (h.used_at, h.kind == "image")):
        age = at - holding.used_at
        if not holding.kept and age >= sparing and (rule := _rule(rules, age, held_bytes)):
            holders.subtract(holding.hashes)
            released = [h for h in holding.hashes if not holders[h] and h in sizes]
            # An awaited blob goes at a later clean-up, so nothing else need go in its place.
            held_bytes -= sum(sizes[sha256] for sha256 in released)
            doomed.append(Doomed(holding, rule, let_go(released)))
    later = sum(size for sha256, size in sizes.items() if not holders[sha256])
    kept = _kept_bytes(holdings, sizes, open_bytes)
    return Plan(doomed, unused, audit_before, audit_entries, stored_bytes, later, kept)


def awaited_since(backend: Backend, session: Session) -> float:
    """An attempt uploads its files as it goes, and names them only when it ends."""
    grace_from = now() - timedelta(seconds=backend.settings.upload_grace_s)
    running = select(func.min(AttemptRow.started_at)).filter_by(state=RunState.RUNNING)
    return min(grace_from, session.scalar(running) or grace_from).timestamp()


def stored_by_kind(backend: Backend, session: Session) -> dict[StoredKind, int]:
    sizes = {sha256: status.st_size for sha256, status in backend.blobs.scan()}
    holdings = survey(session)
    shares: dict[StoredKind, int] = {"campaign": backend.files.open_bytes()}
    for kind in ("image", "import", "recording", "board"):
        shares[kind] = _take(sizes, (holding for holding in holdings if holding.kind == kind))
    shares["campaign"] += _take(sizes, holdings)
    shares["unused"] = sum(sizes.values())
    return shares


def _rule(rules: CleanupRules, age: timedelta, held_bytes: int) -> Literal["age", "quota"] | None:
    if rules.older_than_days is not None and age >= timedelta(days=rules.older_than_days):
        return "age"
    if rules.quota_bytes is not None and held_bytes > rules.quota_bytes:
        return "quota"
    return None


def _kept_bytes(
    holdings: list[Holding], sizes: dict[str, int], open_bytes: int
) -> dict[KeptBecause, int]:
    reasons: tuple[KeptBecause, ...] = get_args(KeptBecause)
    kept = {why: _take(sizes, (h for h in holdings if h.kept == why)) for why in reasons}
    kept["unfinished"] += open_bytes
    kept["recent"] += sum(sizes.values())
    return {why: size for why, size in kept.items() if size}


def _take(sizes: dict[str, int], holdings: Iterable[Holding]) -> int:
    """Counts their blobs and strikes them from `sizes`, so that a shared one counts once."""
    return sum(sizes.pop(sha256, 0) for holding in holdings for sha256 in holding.hashes)
