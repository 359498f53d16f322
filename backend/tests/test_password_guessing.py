# SPDX-License-Identifier: Apache-2.0
from concurrent.futures import ThreadPoolExecutor

import pytest
from argon2 import PasswordHasher
from hypothesis import given
from hypothesis import strategies as st

from boardyard_backend.accounts import passwords
from boardyard_backend.accounts.throttle import WINDOW_S, Throttle

RIGHT = "the password that is right"


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    hasher = PasswordHasher(time_cost=1, memory_cost=64, parallelism=1)
    monkeypatch.setattr(passwords, "_hasher", hasher)
    monkeypatch.setattr(passwords, "_decoy", lambda: hasher.hash("a decoy"))


def guess(browser, name, password="wrong", address="192.0.2.1"):
    """The server trusts a proxy on loopback to say whom it speaks for."""
    body, proxied = {"name": name, "password": password}, {"X-Forwarded-For": address}
    return browser.post("/session/password", json=body, headers=proxied)


def test_guessing_is_stopped_alike_for_every_name_and_locks_nobody_out(lab):
    victim, stranger = lab.person("victim", password=RIGHT), lab.browser()
    real, unknown = (
        [(r.status_code, r.json()["message"]) for r in (guess(stranger, name) for _ in range(6))]
        for name in ("victim", "nobody")
    )
    assert real == unknown
    assert [status for status, _ in real] == [401] * 5 + [429]
    assert 0 < int(guess(stranger, "VICTIM", RIGHT).headers["Retry-After"]) <= 600
    assert guess(lab.browser(), "victim", RIGHT, address="192.0.2.2").status_code == 200
    assert victim.put("/password", json={"current": RIGHT, "new": RIGHT * 2}).status_code == 204


def test_guesses_spread_over_names_addresses_or_threads_are_stopped_too(lab):
    stranger = lab.browser()
    by_name = [guess(stranger, f"name{n}").status_code for n in range(31)]
    assert by_name == [401] * 30 + [429]
    by_address = [guess(stranger, "one", address=f"198.51.100.{n}").status_code for n in range(51)]
    assert by_address == [401] * 50 + [429]
    with ThreadPoolExecutor(12) as pool:
        at_once = pool.map(lambda _: guess(stranger, "x", address="192.0.2.3"), range(12))
        assert sorted(reply.status_code for reply in at_once) == [401] * 5 + [429] * 7


def test_an_open_session_is_no_place_to_guess_either(lab):
    browser = lab.person("away")
    tries = [browser.put("/password", json={"current": "wrong", "new": RIGHT}) for _ in range(6)]
    assert [reply.status_code for reply in tries] == [422] * 5 + [429]


@given(st.lists(st.integers(0, WINDOW_S // 2), max_size=60))
def test_a_try_is_allowed_exactly_when_its_window_has_room(pauses_s):
    now, allowed = 0, []
    throttle = Throttle(clock=lambda: now)
    for pause_s in pauses_s:
        now += pause_s
        has_room = sum(now - then < WINDOW_S for then in allowed) < 3
        assert (throttle.take({"key": 3}) == 0) == has_room
        if has_room:
            allowed.append(now)
