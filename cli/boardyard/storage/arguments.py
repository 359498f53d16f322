# SPDX-License-Identifier: Apache-2.0
"""Reads the rules of a clean-up, and what to pin."""

import re

from pydantic import ByteSize, TypeAdapter, ValidationError

from boardyard.campaigns.finding import find_campaign
from boardyard_schemas.client import Client
from boardyard_schemas.images import Image
from boardyard_schemas.problems import BadInputError, suggest
from boardyard_schemas.storage import CleanupRules, PinTarget

_AGE = re.compile(r"(\d{1,5}(?:\.\d+)?) ?(h|hours?|d|days?|w|weeks?|y|years?)?", re.IGNORECASE)
_DAYS = {"h": 1 / 24, "d": 1, "w": 7, "y": 365}
_SIZE = re.compile(r"0|\d{1,13}(\.\d+)? ?([kmgt]i?b?|b)", re.IGNORECASE)
_MAX_DAYS, _MAX_BYTES = 36500, 2**53


def cleanup_rules(older_than: str | None, quota: str | None, audit_days: int) -> CleanupRules:
    return CleanupRules(
        older_than_days=None if older_than is None else _days(older_than),
        quota_bytes=None if quota is None else _bytes(quota),
        audit_days=audit_days,
    )


def pin_target(client: Client, kind: str, name: str) -> PinTarget:
    if kind == "campaign":
        return PinTarget(campaign_id=find_campaign(client, name).id)
    if kind == "image":
        return PinTarget(image_id=_find_image(client, name).id)
    try:
        return PinTarget.model_validate({f"{kind}_id": name})
    except ValidationError as error:
        fix = f"Give the number on the {kind}'s page."
        raise BadInputError.at((), f"'{name}' is not a {kind}'s id.", fix) from error


def _days(text: str) -> float:
    if match := _AGE.fullmatch(text.strip()):
        days = float(match[1]) * _DAYS[(match[2] or "d")[0].lower()]
        if days <= _MAX_DAYS:
            return days
    fix = "Give one such as 12h, 30d, 8w or 1y."
    raise BadInputError.at(("--older-than",), f"'{text}' is not an age.", fix)


def _bytes(text: str) -> int:
    """A bare number is refused: whoever meant gigabytes would lose nearly everything."""
    if _SIZE.fullmatch(text := text.strip()):
        size = TypeAdapter(ByteSize).validate_python(text.lower().removesuffix("b") + "b")
        if size < _MAX_BYTES:
            return int(size)
    raise BadInputError.at(("--quota",), f"'{text}' is not a size.", "Give one such as 200GiB.")


def _find_image(client: Client, name: str) -> Image:
    """A name means the newest image of that name."""
    images = client.get("/images", list[Image])
    matches = [image for image in images if image.name == name][:1]
    matches = matches or [image for image in images if len(name) >= 8 and image.id.startswith(name)]
    if len({image.id for image in matches}) != 1:
        fix = suggest(name, {image.name for image in images}) if images else "This lab has none."
        raise BadInputError.at((), f"'{name}' is not one image's name or id.", fix)
    return matches[0]
