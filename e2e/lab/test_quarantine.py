# SPDX-License-Identifier: Apache-2.0
INVENTORY = """
boards:
  - {name: cramped, kind: virt, virtual: {disk_mib: 4}}
  - {name: sound, kind: virt, virtual: {}}
"""


def test_a_broken_board_is_quarantined_and_costs_no_run(home):
    (home.folder / "boards.yaml").write_text(INVENTORY)
    home.env["BOARDYARD_INVENTORY"] = str(home.folder / "boards.yaml")
    with home.up() as lab:
        checked = home.command("boards", "health", "sound")
        assert (checked.returncode, "the image came up" in checked.stdout) == (0, True)

        results = home.run("true", repeats=6, reboot="needed")
        assert {(run["state"], run["board"]) for run in results["runs"]} == {("passed", "sound")}
        assert sum(len(lab.attempts(run)) for run in results["runs"]) == 6 + 3
        lab.until(lambda: lab.get("/boards/cramped/checks")[-1]["state"] == "failed", 120)
        assert "At 'flash'" in lab.get("/boards/cramped")["quarantine"]

        assert home.command("boards", "maintenance", "sound", "--reason", "Fan").returncode == 0
        lab.until(lambda: lab.get("/boards/sound")["state"] == "maintenance")
        assert "In maintenance: Fan" in home.command("boards", "list").stdout
        assert home.command("boards", "maintenance", "sound", "--reason", "").returncode == 2
        assert home.command("boards", "maintenance", "sound", "--end").returncode == 0
        lab.until(lambda: lab.get("/boards/cramped/history")["attempts"] == {"error": 3})
