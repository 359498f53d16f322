# SPDX-License-Identifier: Apache-2.0
"""Estimates, for a person at a terminal."""

from boardyard_schemas.campaigns.status import Forecast
from boardyard_schemas.units import counted


def forecast_text(found: Forecast) -> str:
    size = f"{counted(found.runs, 'run')} in {counted(found.cells, 'cell')}"
    lines = [f"{size}, {found.at_once} at a time." if found.at_once else f"{size}; no board is up."]
    lines += [f"It builds the image {name} first." for name in found.builds]
    if found.disk_bytes is None:
        lines.append("No campaign of this name has a passed run. For an estimate, use --trial.")
        return "\n".join(lines)
    time = f"{roughly(found.duration_s)} and " if found.duration_s else ""
    past = f"{counted(found.based_on_runs, 'run')} of campaign {found.based_on_campaign}"
    return "\n".join([*lines, f"About {time}{found.disk_bytes / 2**20:,.1f} MiB, going by {past}."])


def roughly(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:,.1f} h"
