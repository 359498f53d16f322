# SPDX-License-Identifier: Apache-2.0
"""The board's own kernel says which boot each run was on."""

FACTS = "boardyard metric boot $((0x$(cut -c1-7 /proc/sys/kernel/random/boot_id))) id"
COUNT = "echo >> /tmp/passes; boardyard metric passes $(wc -l < /tmp/passes) times"


def values(results, metric):
    return [run["metrics"][metric]["value"] for run in results["runs"]]


def test_repeats_share_a_boot_with_warm_up_and_cool_down_and_nothing_left_over(lab):
    results = lab.home.run(
        FACTS,
        COUNT,
        "if ps | grep 'sleep 500$'; then exit 1; fi; sleep 500 >/dev/null 2>&1 &",
        "test ! -e left; touch left",
        "boardyard phase work sleep 0.2",
        matrix={"env.X": [1, 2]},
        repeats=2,
        same_board=True,
        reboot="cell",
        reflash="needed",
        warm_up=2,
        cool_down_s=0.3,
        cool_down_until="echo >> /tmp/asked; test $(wc -l < /tmp/asked) -ge 2",
    )
    assert [(run["state"], run["message"]) for run in results["runs"]] == [("passed", None)] * 4
    first, second, third, fourth = values(results, "boot")
    assert first == second != third == fourth
    boots = [run["boot"] for run in results["runs"]]
    assert boots[0]["id"] == boots[1]["id"] != boots[2]["id"] == boots[3]["id"]
    assert [(boot["position"], boot["flashed"]) for boot in boots] == [
        (1, True), (2, True), (1, False), (2, False)
    ]  # fmt: skip
    assert values(results, "passes") == [3, 4, 3, 4]
    run = results["runs"][0]
    assert not [name for name in run["metrics"] if name.startswith(("warm", "cool"))]
    [trace] = [a["id"] for a in lab.attempts(run)[0]["artifacts"] if a["kind"] == "trace"]
    phases = {phase["name"]: phase for phase in lab.get(f"/traces/{trace}")["phases"]}
    assert list(phases) == ["flash", "boot", "warm-up", "cool-down", "work"]
    assert phases["cool-down"]["end_ns"] - phases["cool-down"]["start_ns"] > 1.3e9
    lab.assert_boards_off_and_free()


def test_a_run_that_fails_takes_its_boot_with_it(lab):
    results = lab.home.run(
        FACTS, "test $BOARDYARD_REPEAT != 2", repeats=3, same_board=True, reboot="needed"
    )
    assert [run["state"] for run in results["runs"]] == ["passed", "failed", "passed"]
    first, second, third = values(results, "boot")
    assert first == second != third
