# SPDX-License-Identifier: Apache-2.0
"""Disk and delay, of Enigma or of a workload's usual defence, beside no protection."""

import statistics
from collections.abc import Sequence

from boardyard_workers.experiments import keep_view
from boardyard_workers.experiments.enigma import defences, deployment, views
from boardyard_workers.experiments.enigma.bench import Bench
from boardyard_workers.experiments.enigma.deployment import Segments, Site
from boardyard_workers.experiments.enigma.script import BLOCK_BYTES, Command, Target
from boardyard_workers.experiments.enigma.service import Played

_MIB = 2**20 / BLOCK_BYTES


def enigma_cost(bench: Bench) -> None:
    params, activities = bench.params, _activities(bench)
    script = bench.script(shuffle_after=params.shuffle_after)
    site, blocks = bench.protected_site(script, activities)
    bare = Site(script, Target.BARE)
    bare.set_up(blocks, 0, bench.files)
    pairs = [(site.act(each), bare.act(each)) for each in activities]
    script.add(Command.CLOSE)
    with bench.context.step(f"{len(activities)} activities among {params.k} images"):
        played = bench.service.play(script)
    card, tally = bench.check(site, played), played.entries[-1].tally
    bench.require(
        card.other_blocks() <= tally.most_other_blocks,
        f"The card has {card.other_blocks()} blocks of overhead, which is more than was counted.",
    )
    _report(bench, played, bare, [p for p, each in zip(pairs, activities, strict=True) if each])
    _report_disk(bench, blocks, blocks + tally.most_other_blocks)
    bench.report(used_overhead_pct=100 * tally.most_other_blocks / tally.actual_blocks)
    ours, unprotected = (
        sum(played.entries[n].whole_us for n in side) for side in zip(*pairs, strict=True)
    )
    bench.report(whole_time_ratio=ours / unprotected)
    if tally.sybil_operations:
        bench.report(sybil_omissions_pct=100 * tally.sybil_omissions / tally.sybil_operations)
    if tally.paddings:
        bench.report(overruns_pct=100 * tally.overruns / tally.paddings)
    if tally.shuffles:
        bench.report(shuffle_ms=tally.shuffling_us / tally.shuffles / 1e3)
    shown = next(entry for (entry, _), each in zip(pairs, activities, strict=True) if each)
    keep_view(bench.context, "activity", views.seen_and_real(played, shown))
    keep_view(bench.context, "lineages", views.lineages(played.entries))


def defence_cost(bench: Bench) -> None:
    activities, script = _activities(bench), bench.script()
    defence = defences.defence_of(bench.params, bench.trace, activities, bench.random)
    room = deployment.room_for(bench.files, activities, bench.marker)
    blocks = deployment.disk_blocks(bench.params.file_system, room)
    bare = Site(script, Target.BARE)
    bare.set_up(blocks, 0, bench.files)
    site, its_blocks = defence.set_up(script, bench.params.file_system)
    pairs = [
        (site.act(its), bare.act(each))
        for its, each in zip(defence.activities, activities, strict=True)
    ]
    with bench.context.step(f"{len(activities)} activities with {defence.title}"):
        played = bench.service.play(script)
    bench.require(not site.wrong_reads(played.entries), f"{defence.title} read wrong bytes.")
    _report(bench, played, bare, [p for p, each in zip(pairs, activities, strict=True) if each])
    _report_disk(bench, blocks, its_blocks)


def _activities(bench: Bench) -> Segments:
    """Not all empty, or there would be nothing to time."""
    while not any(drawn := deployment.draw(bench.secrets, bench.params.activities, bench.random)):
        pass
    return drawn


def _report(bench: Bench, played: Played, bare: Site, pairs: Sequence[tuple[int, int]]) -> None:
    delays_ms = [[played.entries[entry].delay_us / 1e3 for entry in pair] for pair in pairs]
    ours, unprotected = zip(*delays_ms, strict=True)
    found = played.found(in_enigma=False)
    bench.report(
        delay_ms=statistics.median(ours),
        unprotected_delay_ms=statistics.median(unprotected),
        delay_ratio=statistics.median(a / b for a, b in delays_ms),
        unprotected_leaks=found,
    )
    bench.require(found, "The search does not find the marker even with no protection.")
    bench.require(not bare.wrong_reads(played.entries), "The unprotected disk read wrong bytes.")


def _report_disk(bench: Bench, unprotected_blocks: int, blocks: int) -> None:
    bench.report(disk_mib=blocks / _MIB, disk_overhead_pct=100 * (blocks / unprotected_blocks - 1))
