# SPDX-License-Identifier: Apache-2.0
import asyncio
import threading

import pytest

from boardyard_backend.recordings.cache import BuildCache, result_of


def test_a_crowd_shares_one_build_which_outlives_a_waiter_that_leaves():
    cache, gate, builds = BuildCache(4, 100), threading.Event(), []

    def build():
        builds.append(gate.wait(60))
        return object()

    async def crowd():
        leaver, *rest = (
            asyncio.create_task(result_of(cache.start("key", 1, build))) for _ in range(100)
        )
        await asyncio.sleep(0)
        leaver.cancel()
        await asyncio.sleep(0)
        gate.set()
        return await asyncio.gather(*rest)

    assert len(set(asyncio.run(crowd()))) == 1
    assert builds == [True]


def test_the_least_recently_used_go_by_weight_and_by_count():
    cache = BuildCache(max_entries=3, max_weight=10)

    def kept_after(*used):
        for key, weight in used:
            cache.start(key, weight, str).result()
        return "".join(key for key in "abcdef" if cache.find(key))

    assert kept_after(("a", 4), ("b", 4), ("a", 4), ("c", 4)) == "ac"
    assert kept_after(("d", 0), ("e", 0)) == "cde"
    assert kept_after(("f", 99)) == "f"


def test_neither_a_failure_nor_what_was_forgotten_while_being_built_is_kept():
    cache, gate = BuildCache(4, 100), threading.Event()
    with pytest.raises(ZeroDivisionError):
        cache.start("key", 1, lambda: 1 / 0).result()
    stale = cache.start("key", 1, lambda: gate.wait(60) and "stale")
    cache.forget()
    gate.set()
    assert stale.result() == "stale"
    assert cache.start("key", 1, lambda: "fresh").result() == "fresh"
