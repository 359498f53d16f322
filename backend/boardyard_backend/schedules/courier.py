# SPDX-License-Identifier: Apache-2.0
"""Carries alerts from SQL to the webhook, until it takes them."""

import asyncio
from datetime import datetime, timedelta

import httpx
from sqlalchemy import select

from boardyard_backend.schedules.alerts import find_webhook
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import Database, announce
from boardyard_backend.store.schedule_tables import DeliveryRow
from boardyard_schemas.schedules import Alert

TIMEOUT_S = 10.0
_FIRST_WAIT_S, _LONGEST_WAIT_S = 30, 3600


class Courier:
    def __init__(self, database: Database) -> None:
        self._database = database

    def tick(self, at: datetime | None = None) -> None:
        """Sends one alert, as chat services take no more than one a second."""
        at = at or now()
        due = select(DeliveryRow).where(DeliveryRow.next_try_at <= at)
        due = due.order_by(DeliveryRow.next_try_at, DeliveryRow.id).limit(1)
        with self._database.reading() as session:
            if session.scalar(due) is None:
                return
        # The next try is booked first. That keeps other backends off, and outlives a crash.
        with self._database.writing() as session:
            delivery, webhook = session.scalar(due), find_webhook(session)
            if delivery is None or webhook is None:
                return
            wait_s = min(_FIRST_WAIT_S * 2**delivery.tries, _LONGEST_WAIT_S)
            delivery.next_try_at = at + timedelta(seconds=wait_s)
            delivery.tries += 1
        error = send(webhook.url, delivery.alert)
        with self._database.writing() as session:
            delivery = session.get_one(DeliveryRow, delivery.id)
            delivery.error = error
            if error is None:
                delivery.delivered_at, delivery.next_try_at = at, None
            announce(session, "schedules")


def send(url: str, alert: Alert) -> str | None:
    """Returns why it was not taken, if it was not."""
    try:
        # One deadline for all of it, which httpx's timeouts of each step do not give.
        status = asyncio.run(asyncio.wait_for(_post(url, alert), TIMEOUT_S))
    except TimeoutError:
        return f"It did not answer within {TIMEOUT_S:g} seconds."
    except (httpx.HTTPError, OSError, UnicodeError) as error:
        return f"It could not be reached: {str(error) or type(error).__name__}"
    if httpx.codes.is_redirect(status):
        return f"It answered {status}, and redirects are not followed."
    return None if httpx.codes.is_success(status) else f"It answered {status}."


async def _post(url: str, alert: Alert) -> int:
    body, headers = alert.model_dump(mode="json"), {"Boardyard-Delivery": alert.delivery_id}
    secure = httpx.URL(url).scheme == "https"
    async with (
        httpx.AsyncClient(follow_redirects=False, timeout=None, trust_env=secure) as client,
        client.stream("POST", url, json=body, headers=headers) as response,
    ):
        return response.status_code
