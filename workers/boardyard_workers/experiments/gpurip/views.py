# SPDX-License-Identifier: Apache-2.0
"""What a run's page shows of the replayer's reports."""

from collections.abc import Sequence

from boardyard_workers.experiments import CheckFailedError, RunContext, TableView, keep_view
from boardyard_workers.experiments.event_links import show_events
from boardyard_workers.experiments.gpurip.report import Report

_FINDINGS = {
    "jobs": "Jobs",
    "events": "Events",
    "mappings": "Mappings",
    "mapped_bytes": "Peak GPU memory (B)",
    "input_bytes": "Input (B)",
    "output_bytes": "Output (B)",
}


def require_success(context: RunContext, report: Report, place: str) -> None:
    """Otherwise the run fails, and its page links to the events at fault."""
    if report.status == 0:
        return
    trouble, links = report.trouble, report.divergences(f"In {place}")
    where = ""
    if "event" in trouble:
        links.append(report.link(trouble, trouble["message"]))
        where = f" at event {trouble['event']} ({trouble.get('source', 'no source')})"
    show_events(context, "failure", "Where the replay stopped", links)
    verb = "refused" if report.lines["refused"] else "failed to replay"
    raise CheckFailedError(
        f"In {place}, the replayer {verb} {report.recording}{where}. {trouble['message']}"
    )


def show_findings(context: RunContext, checks: Sequence[Report]) -> None:
    rows = tuple(
        (
            check.recording,
            *(check.number("findings", key) for key in _FINDINGS),
            ", ".join(line["name"] for line in check.lines["register"]) or None,
        )
        for check in checks
    )
    view = TableView(
        title="What the verifier found",
        note="Signed by the lab, with legal registers only, and within its own mappings.",
        columns=("Recording", *_FINDINGS.values(), "Registers"),
        rows=rows,
        of_recordings=True,
    )
    keep_view(context, "verifier", view)
