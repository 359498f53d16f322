# SPDX-License-Identifier: Apache-2.0
"""The paper's baselines: each hides just the one thing that its workload gives away."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from boardyard_workers.experiments.enigma import deployment
from boardyard_workers.experiments.enigma.deployment import Segments, Site
from boardyard_workers.experiments.enigma.params import EnigmaParams
from boardyard_workers.experiments.enigma.script import Command, Script, Target
from boardyard_workers.experiments.enigma.segments import MOST_OPERATION_BYTES, Operation, Trace
from boardyard_workers.experiments.enigma.service import FileSystem
from boardyard_workers.experiments.enigma.shadow import blocks_for, writing

_BUCKET_BLOCKS, _BUCKET_BYTES, _SPARE_BLOCKS = 4, 16_440, 64
"""As in firmware/enigma/player/oram.c."""


@dataclass(frozen=True)
class Defence:
    title: str
    files: Segments
    activities: Segments

    def set_up(self, script: Script, file_system: FileSystem) -> tuple[Site, int]:
        """With the blocks of its disk."""
        room = deployment.room_for(self.files, self.activities, script.marker)
        site, blocks = Site(script, Target.SECOND_BARE), deployment.disk_blocks(file_system, room)
        site.set_up(blocks, 0, self.files)
        return site, blocks


class _Oram(Defence):
    def set_up(self, script: Script, file_system: FileSystem) -> tuple[Site, int]:
        sizes = {file[0].file: sum(each.size for each in file) for file in self.files}
        held = sum(map(blocks_for, sizes.values())) + _SPARE_BLOCKS
        leaves = 1 << (-(-held // _BUCKET_BLOCKS) - 1).bit_length()
        blocks = deployment.disk_blocks(file_system, blocks_for(2 * leaves * _BUCKET_BYTES))
        script.add(Command.FORMAT, Target.SECOND_BARE, blocks)
        site = Site(script, Target.ORAM)
        writes = site.shadow.stamped(Operation("write", n, 0, size) for n, size in sizes.items())
        site.shadow.files = {number: bytearray() for number in sizes}
        site.shadow.play(writes)
        script.add_operations(Command.LAY_OUT, writes, Target.ORAM)
        return site, blocks


def defence_of(
    params: EnigmaParams, trace: Trace, activities: Segments, chooser: random.Random
) -> Defence:
    files = deployment.provisioning(trace)
    match None if params.trace else params.workload:
        case "historian":
            return Defence("PadWrite", files, [_padded(each, trace) for each in activities])
        case "video":
            others = chooser.sample(activities, len(activities))
            both = [[*one, *other] for one, other in zip(activities, others, strict=True)]
            return Defence("InjectCreate", files, both)
        case "credentials":
            return _with_decoy_files(trace, activities, chooser)
    return _Oram("Path ORAM", files, activities)


def _padded(activity: Sequence[Operation], trace: Trace) -> list[Operation]:
    """Every activity appends as much as the largest does."""

    def appended(segment: Sequence[Operation]) -> int:
        return sum(each.size for each in segment if each.kind == "write" and not each.offset)

    padding = max(map(appended, trace.segments)) - appended(activity)
    file = next(each.file for segment in trace.segments for each in segment)
    sizes = (
        min(MOST_OPERATION_BYTES, padding - at) for at in range(0, padding, MOST_OPERATION_BYTES)
    )
    writes = [each for each in activity if each.kind != "sync"]
    return deployment.synced(
        [*writes, *(Operation("write", file, 0, size, True) for size in sizes)]
    )


def _with_decoy_files(trace: Trace, activities: Segments, chooser: random.Random) -> Defence:
    """As many again, and each activity also reads one of those."""
    count = len(trace.files)
    decoys = [writing(count + n, file.size or 0) for n, file in enumerate(trace.files)]
    both = [
        [*each, *(op._replace(file=count + op.file) for op in chooser.choice(trace.segments))]
        for each in activities
    ]
    return Defence("InjectFiles", [*deployment.provisioning(trace), *decoys], both)
