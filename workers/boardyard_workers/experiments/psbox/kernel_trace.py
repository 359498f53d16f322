# SPDX-License-Identifier: Apache-2.0
"""The kernel's own record of who used the hardware when, from ftrace."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from boardyard_workers.experiments import BootedBoard, Interval, InvalidMeasurementError

_TRACING = "/sys/kernel/tracing"
CPU_AND_RADIO = "sched:sched_switch board_radio:*"
GPU_JOBS = " ".join(
    f"gpu_scheduler:{event}" for event in ("drm_sched_job", "drm_run_job", "drm_sched_process_job")
)
_LINE = re.compile(r"-(\d+) +\[(\d+)\] +(\d+)\.(\d{6}): (\w+): (.*)$")
_FENCE = re.compile(r"fence=(\w+)")
_SWITCH = re.compile(r"prev_comm=(.*) prev_pid=(\d+) prev_prio=")
_NUMBER = re.compile(r"(\w+)=(\d+)")
_COUNTS = re.compile(r"entries-written: (\d+)/(\d+)")


class Turn(NamedTuple):
    start_ns: int
    end_ns: int
    pid: int
    name: str


class Frame(NamedTuple):
    sent_ns: int
    done_ns: int
    uid: int


class Job(NamedTuple):
    start_ns: int
    end_ns: int
    pid: int
    """Who submitted it, or 0 if that was before the trace began."""


@dataclass
class KernelTrace:
    cores: dict[int, list[Turn]] = field(default_factory=lambda: defaultdict(list))
    """Without the idle task's turns, and without each core's first and last."""
    parents: dict[int, int] = field(default_factory=dict)
    balloons: dict[int, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))
    """By the hardware's bit."""
    frames: list[Frame] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)

    def family(self, pid: int) -> set[int]:
        found = {pid}
        for child, parent in self.parents.items():
            if parent in found:
                found.add(child)
        return found

    def read(self, text: str) -> None:
        if (counts := _COUNTS.search(text)) and counts[1] != counts[2]:
            raise InvalidMeasurementError("The kernel's trace buffer overflowed.")
        switched_ns: dict[int, int] = {}
        sent: dict[int, tuple[int, int]] = {}
        lines = [*filter(None, map(_LINE.search, text.splitlines()))]
        self.jobs += _jobs(lines)
        for line in lines:
            core, time_ns, event, fields = int(line[2]), _time_ns(line), line[5], line[6]
            numbers = {name: int(value) for name, value in _NUMBER.findall(fields)}
            if event == "sched_switch" and (left := _SWITCH.match(fields)):
                if core in switched_ns and (pid := int(left[2])):
                    self.cores[core].append(Turn(switched_ns[core], time_ns, pid, left[1]))
                switched_ns[core] = time_ns
            elif event == "sched_process_fork":
                self.parents[numbers["child_pid"]] = numbers["pid"]
            elif event == "psbox_balloon":
                self.balloons[numbers["hardware"]].append((numbers["start_ns"], numbers["end_ns"]))
            elif event == "radio_send":
                sent[numbers["frame"]] = time_ns, numbers["uid"]
            elif event == "radio_done" and numbers["frame"] in sent:
                sent_ns, uid = sent.pop(numbers["frame"])
                self.frames.append(Frame(sent_ns, time_ns, uid))


def _time_ns(line: re.Match[str]) -> int:
    return int(line[3] + line[4]) * 1000


def _jobs(lines: Iterable[re.Match[str]]) -> Iterator[Job]:
    submitters: dict[str, int] = {}
    started_ns: dict[str, int] = {}
    for line in lines:
        if found := _FENCE.search(line[6]):
            event, fence = line[5], found[1]
            if event == "drm_sched_job":
                submitters[fence] = int(line[1])
            elif event == "drm_run_job":
                started_ns[fence] = _time_ns(line)
            elif fence in started_ns:
                yield Job(started_ns.pop(fence), _time_ns(line), submitters.pop(fence, 0))


@contextmanager
def tracing(board: BootedBoard, events: str = CPU_AND_RADIO) -> Iterator[None]:
    board.execute(
        f"cd {_TRACING} && echo 0 > tracing_on && echo 4096 > buffer_size_kb && "
        "echo mono_raw > trace_clock && echo 0 > options/irq-info && : > trace && "
        "echo 0 > options/hash-ptr && "
        f"echo 'sched:sched_process_fork psbox:* {events}' > set_event && echo 1 > tracing_on"
    )
    yield
    # Pinning the shell to each core in turn ends the turn that is under way there.
    board.execute(
        "for core in $(seq 0 $(($(nproc) - 1))); do taskset -c $core sleep 0.01; done; "
        f"echo 0 > {_TRACING}/tracing_on; echo > {_TRACING}/set_event"
    )


def collect(board: BootedBoard) -> KernelTrace:
    board.execute(f"cat {_TRACING}/trace > kernel.trace")
    trace = KernelTrace()
    trace.read(board.get("kernel.trace").read_text(errors="replace"))
    return trace


def show_schedule(board: BootedBoard, trace: KernelTrace) -> None:
    for core, turns in sorted(trace.cores.items()):
        board.lane(
            f"core {core}", [Interval(each.start_ns, each.end_ns, _label(each)) for each in turns]
        )


def _label(turn: Turn) -> str:
    return "held idle" if turn.name.startswith("psbox_idle/") else turn.name.partition("/")[0]
