# SPDX-License-Identifier: Apache-2.0
"""Puts an inference's steps together as a recording."""

from collections.abc import Sequence

from boardyard_schemas.base import Origin
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.layout import Kind, Permission, Role
from boardyard_workers.experiments.gpurip.networks import Part, Tensor
from boardyard_workers.experiments.gpurip.recording.actions import Actions
from boardyard_workers.experiments.gpurip.recording.locating import Layout
from boardyard_workers.experiments.gpurip.recording.log import Note
from boardyard_workers.experiments.gpurip.recording.observing import Copy, Step

_READ_WRITE = Permission.READ | Permission.WRITE


def assemble(part: Part, steps: Sequence[Step], origin: Origin) -> RecordingBuilder:
    builder = RecordingBuilder(part.name, "gpurip", "v3d", origin)
    actions = Actions(builder)
    inputs = _Buffers(builder, part.inputs, Role.INPUT, [step.copies_in for step in steps])
    outputs = _Buffers(builder, part.outputs, Role.OUTPUT, [step.copies_out for step in steps])
    mapped_at = {e.first: e.site for step in steps for e in step.entries if e.note == Note.MAP}
    sources = {}
    for step in steps:
        for use in step.maps:
            sources[use.first] = actions.source(use.site)
            source = actions.source(mapped_at.get(use.first, use.site))
            builder.event(Kind.MAP, use.first, _READ_WRITE, use.second, source=source)
        for upload in step.uploads:
            for address, dump in upload.dumps():
                builder.upload(address, dump, sources[upload.address])
        inputs.copy(Kind.COPY_IN, step.copies_in)
        actions.add(step.entries)
        outputs.copy(Kind.COPY_OUT, step.copies_out)
    for address in sources:
        builder.event(Kind.UNMAP, address)
    return builder


class _Buffers:
    def __init__(
        self,
        builder: RecordingBuilder,
        tensors: Sequence[Tensor],
        role: Role,
        copies: Sequence[Sequence[Copy]],
    ) -> None:
        addresses = {copy.tensor: copy.address for some in copies for copy in some}
        self._builder, self._tensors = builder, tensors
        self._refs = [
            builder.buffer(tensor.blob, role, tensor.size_bytes, addresses[number])
            for number, tensor in enumerate(tensors)
        ]

    def copy(self, kind: Kind, copies: Sequence[Copy]) -> None:
        for number, address in copies:
            for in_memory, in_buffer, size in Layout.of(self._tensors[number].shape).pieces():
                self._builder.event(
                    kind, address + in_memory, in_buffer, size, link=self._refs[number]
                )
