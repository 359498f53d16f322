# SPDX-License-Identifier: Apache-2.0
"""Flags a firing, and leaves word of it for the webhook in the same transaction."""

import html
import uuid
from datetime import datetime
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.schedules.views import firing_view
from boardyard_backend.store.schedule_tables import DeliveryRow, FiringRow, WebhookRow
from boardyard_backend.text import one_line
from boardyard_schemas.schedules import Alert

_MOST_REASONS, _LONGEST_REASON = 10, 500
_HEADLINES = {"regressed": "regressed", "failed": "failed", "refused": "could not be launched"}


def find_webhook(session: Session) -> WebhookRow | None:
    return session.scalar(select(WebhookRow))


def flag(
    session: Session,
    firing: FiringRow,
    state: Literal["regressed", "failed", "refused"],
    reasons: list[str],
    at: datetime,
) -> None:
    told = [one_line(reason, _LONGEST_REASON) for reason in reasons[:_MOST_REASONS]]
    if untold := len(reasons) - len(told):
        told.append(f"And {untold} more.")
    firing.state, firing.flagged = state, True
    firing.reason = " ".join([*told, firing.reason]).strip()
    if webhook := find_webhook(session):
        name, url = firing.schedule.spec.name, f"{_page(webhook)}/{firing.schedule_id}"
        text = f'The schedule "{name}" {_HEADLINES[state]}. {firing.reason} {url}'
        alert = Alert(
            delivery_id=str(uuid.uuid4()),
            event=state,
            text=html.escape(text, quote=False),
            url=url,
            schedule_id=firing.schedule_id,
            schedule=name,
            firing=firing_view(firing),
        )
        session.add(DeliveryRow(alert=alert, next_try_at=at))


def trial_alert(webhook: WebhookRow) -> Alert:
    text = "This is a test from Boardyard. Regressions and failures of schedules will come here."
    return Alert(delivery_id=str(uuid.uuid4()), event="test", text=text, url=_page(webhook))


def _page(webhook: WebhookRow) -> str:
    return f"{webhook.console_url.rstrip('/')}/schedules"
