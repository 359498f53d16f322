# SPDX-License-Identifier: Apache-2.0
"""Storage and clean-up, for a person at a terminal."""

from rich.table import Table

from boardyard.terminal import console, printable
from boardyard_schemas.storage import CleanupPreview, Pin, Removal, Storage
from boardyard_schemas.units import bytes_text

_STORED = {
    "campaign": "Campaigns' files",
    "import": "Imported traces",
    "recording": "Imported recordings",
    "image": "Images",
    "board": "Boards' logs",
    "unused": "Unused uploads",
}
_KEPT = {"report": "for reports", "schedule": "for schedules", "rerun": "for reruns"}


def print_storage(storage: Storage, pins: list[Pin]) -> None:
    print(f"{bytes_text(storage.free_bytes)} free of {bytes_text(storage.disk_bytes)}.")
    if storage.too_full:
        print(f"No runs start. {storage.too_full}")
    for kind, size in storage.stored_bytes.items():
        print(f"  {_STORED[kind]:<20}{bytes_text(size):>12}")
    policy = storage.policy
    print(
        f"The standing policy removes {policy.rules.in_words()}."
        if policy
        else "No standing policy."
    )
    for pin in pins:
        print(f"Pinned by {pin.pinned_by}: {pin_text(pin)}")


def pin_text(pin: Pin) -> str:
    if pin.image_id:
        return f"image {pin.name} {pin.image_id[:12]}"
    ids = {"campaign": pin.campaign_id, "trace": pin.trace_id, "recording": pin.recording_id}
    what = next(f"{kind} {number}" for kind, number in ids.items() if number)
    return printable(f"{what}, {pin.name}")


def print_preview(preview: CleanupPreview) -> None:
    table = Table("What", "Name", "Last used", "By", "Files", "Frees", box=None)
    for column in table.columns[-2:]:
        column.justify = "right"
    for removal in preview.removals:
        used = f"{removal.used_at.astimezone():%Y-%m-%d}"
        figures = str(removal.files), bytes_text(removal.freed_bytes)
        table.add_row(_what(removal), printable(removal.name), used, removal.rule, *figures)
    if preview.removals:
        console().print(table)
    left = preview.stored_bytes - preview.freed_bytes - preview.later_bytes
    print(f"This would remove {preview.in_words()}.")
    kept = (f"{bytes_text(size)} {_KEPT.get(why, why)}" for why, size in preview.kept_bytes.items())
    print(f"It would keep every run and metric, and {', '.join(kept) or 'no files'}.")
    if preview.later_bytes:
        print(f"A later clean-up would free {bytes_text(preview.later_bytes)} of recent uploads.")
    if preview.rules.quota_bytes is not None and left > preview.rules.quota_bytes:
        print(f"What must be kept, {bytes_text(left)}, is more than the quota.")


def _what(removal: Removal) -> str:
    if removal.kind == "board":
        return "a board's logs"
    names = {"campaign": "files of campaign", "import": "trace"}
    return f"{names.get(removal.kind, removal.kind)} {removal.id[:12]}"
