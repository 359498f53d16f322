# SPDX-License-Identifier: Apache-2.0
"""A Linux that cheats once, and a card that is cut off at a random byte."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from boardyard_workers.experiments import TableView, keep_view
from boardyard_workers.experiments.enigma.bench import Bench
from boardyard_workers.experiments.enigma.card import Card
from boardyard_workers.experiments.enigma.cuts import Scribe
from boardyard_workers.experiments.enigma.judge import fsck_complaint
from boardyard_workers.experiments.enigma.script import Command, Status
from boardyard_workers.experiments.enigma.service import Played

_K, _CHANGES, _CHANCES = 2, 2, 2
_MOST_BYTES_BEFORE_A_CUT = 1_500_000


def _refused(count: Callable[[Played], int]) -> Callable[[Played], bool]:
    return lambda played: (
        played.said.endswith("refused") and count(played) > 0 and not played.status
    )


IS_CAUGHT: dict[str, Callable[[Played], bool]] = {
    "peek": _refused(lambda played: played.entries[-1].tally.refused_reads),
    "forge": _refused(lambda played: played.entries[-1].tally.refused_references),
    "reuse": _refused(lambda played: played.entries[-1].tally.refused_references),
    "misplace": lambda played: played.status == Status.MISPLACED,
    "drop-read": lambda played: played.status == Status.DROPPED,
    "drop-write": lambda played: played.status == Status.DROPPED,
    "drop-sync": lambda played: played.status == Status.DROPPED,
}


def try_faults(bench: Bench) -> None:
    settings = replace(bench.settings, read_only=False, pad_percentile=0, random_sybils=False)
    scribe = Scribe(bench.service, settings, bench.marker, _K)
    caught = _cheat(bench, scribe)
    cut_in = _cut(bench, scribe)
    _check_what_is_left(bench)
    rows: list[tuple[str, int, int | None]] = []
    rows += [(f"Linux: {name}", bench.params.faults, count) for name, count in caught.items()]
    rows += [(f"The card is cut off in: {name}", count, None) for name, count in cut_in.items()]
    table = TableView(title="Faults", columns=("What", "Times", "Caught"), rows=tuple(rows))
    keep_view(bench.context, "faults", table)


def _cheat(bench: Bench, scribe: Scribe) -> dict[str, int]:
    times, caught, false_alarms = bench.params.faults, dict.fromkeys(IS_CAUGHT, 0), 0
    leaks = 0
    with bench.context.step("Linux cheats") as show:
        for cheat in [*IS_CAUGHT, "none"] * times:
            show(cheat)
            script = scribe.writing(bench.random, _CHANGES, shuffles=False)
            played = bench.service.try_to_play(script, cheat, bench.random.randrange(_CHANCES))
            scribe.note_progress(len(played.entries) - bool(played.status))
            leaks += played.found(in_enigma=True)
            if cheat in caught:
                caught[cheat] += bool(played.said) and IS_CAUGHT[cheat](played)
            else:
                false_alarms += bool(played.status or played.entries[-1].tally.refused_references)
    bench.report(
        cheats=times * len(caught), cheats_caught=sum(caught.values()), false_alarms=false_alarms
    )
    for cheat, count in caught.items():
        bench.require(count == times, f"Only {count} of {times} times was {cheat} caught.")
    bench.report(plaintext_leaks=leaks)
    bench.require(not leaks, f"The marker came into Linux {leaks} times.")
    bench.require(not false_alarms, "An honest Linux was taken for a cheat.")
    return caught


def _cut(bench: Bench, scribe: Scribe) -> Counter[str]:
    """The secure world then knows nothing but what is on the card, as after a power cut."""
    card, cut_in, lost = bench.board.medium("sd"), Counter[str](), 0
    moved = 0
    wanted = [Command.ACTIVITY.name.lower(), Command.SHUFFLE.name.lower()]
    with bench.context.step("The card is cut off") as show:
        for _ in range(50 + 10 * bench.params.faults):
            if lost or min(cut_in[name] for name in wanted) >= bench.params.faults:
                break
            # Shuffles move most of the bytes, and would take most of the cuts.
            shuffles = cut_in[wanted[1]] < bench.params.faults
            script = scribe.writing(
                bench.random, (2 if shuffles else 6) * _CHANGES, shuffles=shuffles
            )
            card.pull(after_bytes=bench.random.randrange(_MOST_BYTES_BEFORE_A_CUT))
            played = bench.service.try_to_play(script)
            card.insert()
            moved += played.entries[-1].tally.moved_blocks
            scribe.note_progress(len(played.entries) - bool(played.status))
            cut_in[played.entries[-1].command.name.lower()] += bool(played.status)
            lost += scribe.lost_files()
            show(", ".join(f"{count} in {name}" for name, count in cut_in.items()))
    in_writes, in_shuffles = (cut_in[name] for name in wanted)
    bench.report(cuts_in_writes=in_writes, cuts_in_shuffles=in_shuffles, files_lost_to_cuts=lost)
    bench.report(moved_blocks=moved)
    too_few = not lost and min(in_writes, in_shuffles) < bench.params.faults
    bench.require(not too_few, "Too few cuts fell into writes, or into shuffles.")
    bench.require(not lost, f"{lost} synced files did not read back whole after a cut.")
    return cut_in


def _check_what_is_left(bench: Bench) -> None:
    """The same image has been through all of the cheats and cuts."""
    board = bench.board
    with bench.context.step("Check the actual image, on the USB stick"):
        card = Card(board.medium("sd").read, bench.settings.key)
        complaint = fsck_complaint(board, board.medium("usb"), card, bench.params.file_system)
    bench.report(fsck_failures=bool(complaint))
    bench.require(not complaint, f"fsck complains: {complaint}")
