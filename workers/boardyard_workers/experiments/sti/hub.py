# SPDX-License-Identifier: Apache-2.0
"""Downloads from the Hugging Face hub, with no telemetry."""

import os
from collections.abc import Sequence
from pathlib import Path

import httpx


class NotOnHubError(Exception):
    """The hub does not have it, or cannot be reached and has left no copy in its cache."""


def download(
    repository: str, kind: str, patterns: Sequence[str], revision: str | None = None
) -> Path:
    """The folder in the hub's cache that has the matching files of a `model` or `dataset`."""
    # Slow to import, and every command and worker imports every experiment.
    from huggingface_hub import constants, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    constants.HF_HUB_DISABLE_TELEMETRY = True  # its variable is read only at the first import
    try:
        with disable_progress_bars():
            folder = snapshot_download(
                repository,
                repo_type=kind,
                revision=revision,
                allow_patterns=list(patterns),
                endpoint=os.environ.get("HF_ENDPOINT"),
            )
    except ValueError as error:
        raise NotOnHubError("it takes no such name") from error
    except (OSError, httpx.HTTPError) as error:
        raise NotOnHubError(_reason(error)) from error
    return Path(folder)


def _reason(error: BaseException) -> str:
    for cause in (error, error.__cause__):
        if (response := getattr(cause, "response", None)) is not None:
            return f"it answered {response.status_code}"
    return "it cannot be reached"
