# SPDX-License-Identifier: Apache-2.0
"""A trace's figures and a file's columns, for a person at a terminal."""

from collections.abc import Iterable, Sequence

from boardyard.terminal import print_table, printable
from boardyard_schemas.traces import Measurement, TraceSummary
from boardyard_schemas.traces.importing.models import ImportPreview
from boardyard_schemas.units import counted, duration_text

_PREFIXES = (("", 1.0), ("m", 1e-3), ("µ", 1e-6), ("n", 1e-9))
_UNKNOWN = "-"
_FIGURES = (
    ("Mean current", "mean_current_a", "A"),
    ("Mean power", "mean_power_w", "W"),
    ("Peak power", "peak_power_w", "W"),
    ("Energy", "energy_j", "J"),
    ("Less idle", "net_energy_j", "J"),
)
_PHASE_FIGURES = (
    ("Mean current", "mean_current_a", "A"),
    ("Mean power", "mean_power_w", "W"),
    ("Energy", "energy_j", "J"),
    ("Less idle", "net_energy_j", "J"),
    ("An operation (median)", "operation_energy_j", "J"),
    ("Less idle", "net_operation_energy_j", "J"),
)


def print_summary(summary: TraceSummary) -> None:
    over = "" if summary.duration_s is None else f" over {summary.duration_s:.6g} s"
    print(f"{counted(summary.samples, 'sample')}{over} ({summary.origin})\n")
    rows = [([rail.rail], rail.model_dump()) for rail in summary.rails]
    if len(rows) > 1:
        rows.append((["Whole board"], summary.model_dump()))
    _print_figures(["Rail"], rows, _FIGURES)
    if summary.phases:
        print()
        phases = [(_describe(phase), phase.total.model_dump()) for phase in summary.phases]
        _print_figures(["Phase", "Count", "Operations", "Time"], phases, _PHASE_FIGURES)
    notes = [f"{phase.name}: {phase.refusal}" for phase in summary.phases if phase.refusal]
    if summary.idle:
        idle = amount_text(summary.idle.power_w, "W")
        notes.append(f"Idle is {summary.idle.description}: {idle}.")
    of_phases = [f"{phase.name}: {text}" for phase in summary.phases for text in phase.warnings]
    _print_notes([*notes, *_as_warnings([*summary.warnings, *of_phases])])


def print_preview(preview: ImportPreview) -> None:
    facts = {
        "Format": preview.format,
        "Time": preview.time_basis,
        "Total rail": preview.total_rail,
        "Windows": preview.windows,
    }
    for label, fact in facts.items():
        if fact:
            print(printable(f"{label}: {fact}"))
    rows = [
        [
            *(str(column.number), column.name, column.role + "*" * column.chosen),
            *(column.unit or "", column.rail or ""),
            "  ".join(row[column.number - 1] for row in preview.rows[:2])[:60],
        ]
        for column in preview.columns
    ]
    if rows:
        print()
        print_table(["#", "Column", "Role", "Unit", "Rail", "First cells"], rows, left=6)
    _print_notes(_as_warnings(preview.warnings))


def amount_text(value: float | None, unit: str) -> str:
    """Five digits, in the largest unit that leaves at least ten, or else the plain one from 1."""
    if value is None:
        return _UNKNOWN
    fitting = (p for p in _PREFIXES if abs(value) >= (10 * p[1] if p[0] else 1) or not value)
    prefix, size = next(fitting, _PREFIXES[-1])
    amount = value / size
    return f"{amount:,.0f} {prefix}{unit}" if abs(amount) >= 1e4 else f"{amount:.5g} {prefix}{unit}"


def _describe(phase: Measurement) -> list[str]:
    counts = f"{phase.phases:,}", f"{phase.operations:,}"
    return [phase.name or "", *counts, duration_text(phase.duration_ns)]


def _print_figures(
    labels: list[str],
    rows: Sequence[tuple[list[str], dict[str, float | None]]],
    figures: Sequence[tuple[str, str, str]],
) -> None:
    """Leaves out a column that would be empty, except the energy's."""
    shown = [
        (title, key, unit)
        for title, key, unit in figures
        if key == "energy_j" or any(values[key] is not None for _, values in rows)
    ]
    cells = [
        [*names, *(amount_text(values[key], unit) for _, key, unit in shown)]
        for names, values in rows
    ]
    print_table([*labels, *(title for title, _, _ in shown)], cells, left=1)


def _as_warnings(texts: Iterable[str]) -> list[str]:
    return [f"Warning: {text}" for text in texts]


def _print_notes(notes: Sequence[str]) -> None:
    if notes:
        print(printable("\n" + "\n".join(notes)))
