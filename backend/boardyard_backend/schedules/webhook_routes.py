# SPDX-License-Identifier: Apache-2.0
"""The lab's one webhook. Its URL is often a secret, so even reading it is for admins."""

import re
from contextlib import suppress

import httpx
from fastapi import APIRouter, HTTPException, Request
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import ADMINS_ONLY
from boardyard_backend.context import Reading, TheBackend
from boardyard_backend.schedules.alerts import find_webhook, trial_alert
from boardyard_backend.schedules.courier import send
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.schedule_tables import DeliveryRow, WebhookRow
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.schedules import Delivery, Webhook, WebhookTarget

router = APIRouter(prefix="/webhook", tags=["schedules"], dependencies=ADMINS_ONLY)

_SHOWN = 10
_WAITING = update(DeliveryRow).where(DeliveryRow.next_try_at.is_not(None))


@router.get("")
def get_webhook(session: Reading) -> Webhook:
    return _view(session)


@router.put("")
def set_webhook(target: WebhookTarget, request: Request, backend: TheBackend) -> Webhook:
    """Alerts that are waiting go to the new URL at once."""
    url = _usable(target.url.strip())
    with backend.database.writing() as session:
        session.execute(delete(WebhookRow))
        session.add(WebhookRow(url=url, console_url=str(request.base_url)))
        session.execute(_WAITING.values(next_try_at=now()))
        announce(session, "schedules")
        return _view(session)


@router.delete("", status_code=204)
def remove_webhook(backend: TheBackend) -> None:
    """Alerts that are waiting are given up."""
    with backend.database.writing() as session:
        session.execute(delete(WebhookRow))
        session.execute(_WAITING.values(next_try_at=None, error="The webhook was removed."))
        announce(session, "schedules")


@router.post("/test")
def send_test_alert(backend: TheBackend) -> Delivery:
    """Tries once, and answers with how that went."""
    with backend.database.reading() as session:
        webhook = find_webhook(session)
    if webhook is None:
        raise HTTPException(409, "No webhook is set.")
    alert = trial_alert(webhook)
    error = send(webhook.url, alert)
    delivery = DeliveryRow(alert=alert, tries=1, error=error, delivered_at=None if error else now())
    with backend.database.writing() as session:
        session.add(delivery)
        announce(session, "schedules")
    return _delivery_view(delivery)


def _usable(url: str) -> str:
    with suppress(httpx.InvalidURL, UnicodeError):
        parts = httpx.URL(url)
        has_host = re.fullmatch(r"[\w.:-]+", parts.host)
        port_fits = parts.port is None or 0 < parts.port < 2**16
        if parts.scheme in ("http", "https") and has_host and port_fits and " " not in url:
            return url
    fix = "Give the whole address, starting with http:// or https://."
    raise BadInputError.at(("url",), "This is not a usable URL.", fix)


def _view(session: Session) -> Webhook:
    webhook = find_webhook(session)
    newest = session.scalars(select(DeliveryRow).order_by(DeliveryRow.id.desc()).limit(_SHOWN))
    deliveries = tuple(map(_delivery_view, newest))
    return Webhook(url=webhook.url if webhook else None, deliveries=deliveries)


def _delivery_view(delivery: DeliveryRow) -> Delivery:
    return Delivery(
        id=delivery.alert.delivery_id,
        event=delivery.alert.event,
        schedule=delivery.alert.schedule,
        created_at=delivery.created_at,
        tries=delivery.tries,
        delivered_at=delivery.delivered_at,
        next_try_at=delivery.next_try_at,
        error=delivery.error,
    )
