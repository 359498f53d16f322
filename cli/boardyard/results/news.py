# SPDX-License-Identifier: Apache-2.0
"""In words, what the lab has that a report has not."""

import shlex
from collections.abc import Iterable

from boardyard_schemas.analysis.requests import News
from boardyard_schemas.units import counted


def news_text(news: News) -> str:
    return ", ".join(
        [
            *([counted(news.runs, "new run")] if news.runs else []),
            *([counted(news.exclusions, "changed exclusion")] if news.exclusions else []),
            *(f"campaign {newer.id} follows {newer.replaces}" for newer in news.campaigns),
        ]
    )


def refresh_command(report: str, news: Iterable[News]) -> str:
    flags = ["--newer-campaigns"] if any(each.campaigns for each in news) else []
    return shlex.join(["boardyard", "report", "refresh", report, *flags])
