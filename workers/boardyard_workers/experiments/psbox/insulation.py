# SPDX-License-Identifier: Apache-2.0
"""One app does fixed work beside a rival, and is told what energy that took."""

import json
import shlex
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boardyard_workers.experiments import (
    BootedBoard,
    CheckFailedError,
    Interval,
    InvalidMeasurementError,
    Power,
    RunContext,
)
from boardyard_workers.experiments.psbox import kernel_trace, programs
from boardyard_workers.experiments.psbox.kernel_trace import KernelTrace
from boardyard_workers.experiments.psbox.params import PsboxParams
from boardyard_workers.experiments.psbox.programs import APP_UID, APPS, CPU, GPU, NET, Hardware
from boardyard_workers.experiments.psbox.usage import (
    Times,
    Usage,
    cpu_usage,
    gpu_usage,
    radio_usage,
    time_until,
)

SEEN = "seen by the app"
SEEN_AT_WORK = "seen, waits cut out"
_PERIOD_NS = 1_000_000
_SAMPLES_A_POINT = 20
"""Of the series that is overlaid with other runs'. Any finer, and the curves hide one another."""
_RIVALS_HEAD_START_S = 0.4
_MOST_METER_ERROR_PCT = 5
# Linux's fair server lets kernel workers into the balloons of a box that never has to wait.
_MOST_INTRUSION_PCT = 3


@dataclass(frozen=True)
class _Observation:
    energy_j: float
    until_ns: int
    """When the energy was read. A box goes on after that, to write out its samples."""
    edges_ns: Times
    watts: NDArray[np.float64]
    at_work: NDArray[np.bool_]


def run(context: RunContext, params: PsboxParams) -> None:
    board, app = context.boards["main"], APPS[params.app]
    hardware, boxed = app.hardware, params.accounting == "psbox"
    command = "sh -ec " + shlex.quote(f"echo $$ > pid; {app.command}")
    if boxed:
        files = "--report report.json --samples samples.csv"
        command = f"psbox run --hardware {hardware.name} {files} -- {command}"
    events = kernel_trace.GPU_JOBS if hardware is GPU else kernel_trace.CPU_AND_RADIO

    with (
        context.step(f"Run {params.app} beside {params.rival}"),
        programs.beside(context, params.app, params.rival),
        kernel_trace.tracing(board, events),
    ):
        work = f"boardyard phase work {programs.as_app(command)}"
        board.execute(f"sleep {_RIVALS_HEAD_START_S} && {work} && sleep 0.1")

    with context.step("Account for its energy"):
        trace = kernel_trace.collect(board)
        pid = int(board.execute("cat pid").stdout)
        family = trace.family(trace.parents[pid] if boxed else pid)
        usage = _usage(trace, hardware, family)
        spans = np.array(usage.app + trace.balloons[hardware.bit])
        power = board.power(hardware.rail, int(spans.min()), int(spans.max()))
        seen = _read_box(board) if boxed else _divide_samples(power, usage)
        context.metric("app_energy_j", seen.energy_j, "J", power.origin)
        _show(board, params, trace, seen, power)
        if hardware is GPU:
            _show_jobs(context, params, usage)
        if boxed and params.balloons:
            if hardware is NET:
                usage = radio_usage(trace.frames, APP_UID, tail_ns=0)
            _check_box(context, trace, hardware, usage, power, seen)


def _usage(trace: KernelTrace, hardware: Hardware, app_pids: set[int]) -> Usage:
    if hardware is NET:
        return radio_usage(trace.frames, APP_UID)
    return (cpu_usage if hardware is CPU else gpu_usage)(trace, app_pids)


def _read_box(board: BootedBoard) -> _Observation:
    report = json.loads(board.get("report.json").read_text())
    rows = np.loadtxt(board.get("samples.csv"), np.int64, delimiter=",", skiprows=1, ndmin=2)
    starts_ns, power_uw, held = rows.T
    # A sample at a balloon's edge is partly idle power.
    whole = np.convolve(held != 0, [1, 1, 1], "same") == 3
    edges_ns = np.append(starts_ns, starts_ns[-1] + _PERIOD_NS)
    return _Observation(report["energy_j"], report["time_ns"], edges_ns, power_uw / 1e6, whole)


def _divide_samples(power: Power, usage: Usage) -> _Observation:
    share_nj = power.watts * np.diff(power.edges_ns) * usage.app_share(power.edges_ns)
    edges_ns = np.arange(power.edges_ns[0], power.edges_ns[-1], _PERIOD_NS)
    so_far_nj = np.interp(edges_ns, power.edges_ns, np.append(0, share_nj.cumsum()))
    at_work = np.diff(time_until(usage.app, edges_ns)) >= _PERIOD_NS
    watts = np.diff(so_far_nj) / _PERIOD_NS
    return _Observation(share_nj.sum() / 1e9, power.edges_ns[-1], edges_ns, watts, at_work)


def _check_box(
    context: RunContext,
    trace: KernelTrace,
    hardware: Hardware,
    usage: Usage,
    power: Power,
    seen: _Observation,
) -> None:
    """Holds the box against the lab's meter and the kernel's trace, which owe nothing to it."""
    # The first balloon is the empty one, in which the box learns the idle power.
    starts_ns, ends_ns = np.array(trace.balloons[hardware.bit][1:]).clip(max=seen.until_ns).T
    error_pct = 100 * (seen.energy_j / power.energy_j(starts_ns, ends_ns).sum() - 1)
    intruded_ns = time_until(usage.others, ends_ns) - time_until(usage.others, starts_ns)
    intrusion_pct = 100 * intruded_ns.sum() / (ends_ns - starts_ns).sum()
    context.metric("meter_error_pct", error_pct, "%", power.origin)
    context.metric("intrusion_pct", intrusion_pct, "%", context.boards["main"].origin)
    if abs(error_pct) > _MOST_METER_ERROR_PCT:
        raise CheckFailedError(f"The box's energy is {error_pct:+.1f}% off the lab meter's.")
    if intrusion_pct > _MOST_INTRUSION_PCT:
        raise CheckFailedError(
            f"Others used the hardware for {intrusion_pct:.1f}% of its balloons."
        )


def _show_jobs(context: RunContext, params: PsboxParams, usage: Usage) -> None:
    """The app is long in starting, so the rival's being alive does not show that they met."""
    board = context.boards["main"]
    for label, jobs in ((params.app, usage.app), (params.rival, usage.others)):
        board.lane("gpu jobs", [Interval(*span, label) for span in jobs])
    first_ns, last_ns = np.min(usage.app), np.max(usage.app)
    between = sum(first_ns < start_ns < last_ns for start_ns, _ in usage.others)
    context.metric("rival_jobs", int(between), "count", board.origin)
    if not between and any(each.hardware is GPU for each in programs.RIVALS[params.rival]):
        raise InvalidMeasurementError("The rival ran no job while the app ran its own.")


def _show(
    board: BootedBoard, params: PsboxParams, trace: KernelTrace, seen: _Observation, power: Power
) -> None:
    hardware = APPS[params.app].hardware
    if balloons := trace.balloons[hardware.bit]:
        board.lane(f"{hardware.name} balloons", [Interval(*span, params.app) for span in balloons])
    if trace.frames:
        usage = radio_usage(trace.frames, APP_UID, tail_ns=0)
        board.lane("radio", [Interval(*span, params.app) for span in usage.app])
        board.lane("radio", [Interval(*span, params.rival) for span in usage.others])
    kernel_trace.show_schedule(board, trace)
    board.observed(SEEN, seen.edges_ns, seen.watts, power.origin, rail=hardware.rail)
    at_work = seen.watts[seen.at_work]
    cuts = np.append(np.arange(0, len(at_work), _SAMPLES_A_POINT), len(at_work))
    means = np.add.reduceat(at_work, cuts[:-1]) / np.diff(cuts)
    board.observed(SEEN_AT_WORK, seen.edges_ns[cuts], means, power.origin, rail=hardware.rail)
