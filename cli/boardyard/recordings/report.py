# SPDX-License-Identifier: Apache-2.0
"""What a whole recording holds, for a person at a terminal."""

from collections.abc import Sequence

from boardyard.recordings.event_report import source_text, time_text
from boardyard.terminal import print_facts, print_line, print_table
from boardyard_schemas.recordings.devices.model import Device
from boardyard_schemas.recordings.listings import DeviceListing
from boardyard_schemas.recordings.models import (
    AddressSpace,
    Bank,
    Buffer,
    Memory,
    RecordingSummary,
    RecordingVerdict,
    Signature,
    Statistics,
    Template,
)
from boardyard_schemas.recordings.soundness import finding_text
from boardyard_schemas.units import counted

_ROW_BYTES = 16
_SIGNATURES = {
    "unsigned": "none",
    "trusted": "by the trusted key {}",
    "unknown_key": "by the key {}, which is not among those trusted",
    "invalid": "INVALID: the bytes are not as the key {} signed them",
}


def print_summary(summary: RecordingSummary, signature: Signature) -> None:
    accesses = f"{counted(summary.reads, 'read')} and {counted(summary.writes, 'write')}"
    counts = {
        "job": summary.jobs,
        "request": summary.requests,
        "interrupt": summary.interrupts,
        "poll": summary.polls,
        "parameter": summary.parameters,
    }
    memory = f"{counted(summary.regions, 'region')}, {counted(summary.dumped_pages, 'dumped page')}"
    print_facts(
        {
            "Recording": summary.name,
            "Format": f"{summary.format} ({summary.system}, {summary.origin})",
            "Device": summary.device or "unknown",
            "Banks": ", ".join(map(_bank_text, summary.banks)),
            "Events": f"{summary.events:,}, with {accesses}",
            "Holds": ", ".join(counted(count, noun) for noun, count in counts.items() if count),
            "Memory": (summary.regions or summary.dumped_pages) and memory,
            "Lasts": time_text(summary.duration_ns),
            "Signature": _signature_text(signature),
        }
    )
    for warning in summary.warnings:
        print_line(f"Warning: {warning}")


def print_statistics(statistics: Statistics) -> None:
    rows = [
        [
            *(each.name, each.offset, " ".join(value for value, _ in each.commonest)),
            *(f"{count:,}" for count in (each.reads, each.writes, each.polls)),
            time_text(each.waited_ns or None),
        ]
        for each in statistics.registers
    ]
    headings = ["Register", "Offset", "Commonest values", "Reads", "Writes", "Polls", "Waited"]
    print_table(headings, rows, left=3)
    if left := statistics.total - len(rows):
        print(f"And {left:,} more that are less used.")


def print_address_space(space: AddressSpace) -> None:
    rows = [
        [
            *(region.address, region.permissions, ", ".join(region.holds)),
            *(f"{region.size:,}", f"{region.dumped_bytes:,}", str(region.mapped_by)),
        ]
        for region in space.regions
    ]
    if rows:
        print_table(["Region", "Access", "Holds", "Bytes", "Dumped", "Event"], rows, left=3)
    print(f"{counted(space.total, 'region')}, with at most {space.peak_bytes:,} bytes mapped.")
    _print_buffers(space.buffers)


def print_memory(memory: Memory) -> None:
    for start in range(0, len(memory.data), _ROW_BYTES):
        row = memory.data[start : start + _ROW_BYTES]
        digits = " ".join("--" if byte is None else f"{byte:02x}" for byte in row)
        text = "".join(chr(byte) if byte and 0x20 <= byte < 0x7F else "." for byte in row)
        print(f"{int(memory.address, 16) + start:#014x}  {digits:<{3 * _ROW_BYTES}} {text}")
    if None in memory.data:
        print("-- is a byte that was not dumped.")


def print_template(template: Template) -> None:
    rows = [
        [v.name, v.recorded, "the caller" if v.event is None else f"event {v.event}", f"{v.uses:,}"]
        for v in [*template.parameters, *template.results]
    ]
    if rows:
        print_table(["Variable", "Recorded", "From", "Uses"], rows, left=3)
    else:
        print("It has no parameters.")
    for constraint in template.constraints:
        broken = "" if constraint.holds else ", which the recorded values break"
        source = f" ({source_text(constraint.source)})" if constraint.source else ""
        print_line(f"Requires {constraint.text}{broken}{source}")
    _print_buffers(template.buffers)


def print_verdict(verdict: RecordingVerdict) -> None:
    for check in verdict.checked:
        print(f"Checked: {check}")
    for finding in verdict.findings:
        print_line(f"{finding.severity.capitalize()}: {finding_text(finding)}")
    print(f"Signature: {_signature_text(verdict.signature)}")


def print_devices(devices: Sequence[DeviceListing]) -> None:
    rows = [[d.name, d.title, ", ".join(d.blocks), f"{d.registers:,}"] for d in devices]
    print_table(["Device", "Title", "Blocks", "Registers"], rows, left=3)


def print_device(device: Device) -> None:
    print_line(f"{device.name}: {device.title}")
    rows = [
        [
            *(block.name, f"{register.offset:#x}", register.full_name, register.access),
            *(register.varies or "", " ".join(field.name for field in register.fields)),
        ]
        for block in device.blocks
        for register in block.registers
    ]
    print_table(["Block", "Offset", "Register", "Access", "Varies", "Fields"], rows, left=6)


def _print_buffers(buffers: Sequence[Buffer]) -> None:
    rows = [
        [b.name, b.role, b.address or "", "varies" if b.size is None else f"{b.size:,}"]
        for b in buffers
    ]
    if rows:
        print()
        print_table(["Buffer", "Role", "Address", "Bytes"], rows, left=3)


def _bank_text(bank: Bank) -> str:
    return bank.name + (f"@{bank.base}" if bank.base else "") + " (no map)" * (not bank.named)


def _signature_text(signature: Signature) -> str:
    return _SIGNATURES[signature.state].format(signature.key)
