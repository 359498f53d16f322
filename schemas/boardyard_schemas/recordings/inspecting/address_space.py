# SPDX-License-Identifier: Apache-2.0
"""Lists the device's regions of memory, with what each holds."""

from typing import Any

import numpy as np

from boardyard_schemas.recordings.inspecting.memory import DeviceMemory, Mapping
from boardyard_schemas.recordings.inspecting.rows import permissions_text
from boardyard_schemas.recordings.layout import ALL_BITS, Permission, Records, Role
from boardyard_schemas.recordings.models import AddressSpace, Buffer, Region
from boardyard_schemas.recordings.reader import Recording

MAX_REGIONS = 5000


def buffers_of(recording: Recording) -> list[Buffer]:
    roles: dict[int, Any] = {role: role.name.lower() for role in Role}
    return [
        Buffer(
            name=recording.text(name),
            role=roles[role],
            address=hex(address) if address else None,
            size=size or None,
        )
        for name, role, address, size in recording.sections["buffers"].tolist()
    ]


def describe_address_space(
    recording: Recording, memory: DeviceMemory, descriptors: Records
) -> AddressSpace:
    buffers = recording.sections["buffers"]
    contents = {
        "job descriptors": descriptors,
        "input": np.sort(buffers["address"][buffers["role"] == int(Role.INPUT)]),
        "output": np.sort(buffers["address"][buffers["role"] == int(Role.OUTPUT)]),
    }

    def region(mapping: Mapping) -> Region:
        bounds = np.array([max(mapping.address, 1), min(mapping.end, ALL_BITS)], np.uint64)
        holds = [name for name, at in contents.items() if np.diff(np.searchsorted(at, bounds)) > 0]
        return Region(
            address=hex(mapping.address),
            size=mapping.size,
            permissions=permissions_text(mapping.permissions),
            mapped_by=mapping.mapped_by,
            unmapped_by=mapping.unmapped_by,
            dumped_bytes=memory.dumped_bytes(mapping),
            holds=["code"] * bool(mapping.permissions & Permission.EXECUTE) + holds,
        )

    mappings = sorted(memory.history.mappings, key=lambda mapping: mapping.address)
    return AddressSpace(
        total=len(mappings),
        regions=[region(mapping) for mapping in mappings[:MAX_REGIONS]],
        buffers=buffers_of(recording),
        peak_bytes=memory.history.peak_bytes,
    )
