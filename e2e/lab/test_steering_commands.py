# SPDX-License-Identifier: Apache-2.0
import json
import subprocess


def test_a_sweep_is_counted_tried_run_rerun_and_extended(lab):
    def run(*flags, by, **keys):
        file = lab.home.write_campaign(experiment="divide", params={}, matrix={"by": by}, **keys)
        return lab.home.command("run", file, *flags)

    counted = run("--dry-run", by=[3, 0], repeats=2).stdout
    assert counted.startswith("4 runs in 2 cells, 1 at a time.\nNo campaign of this name")
    assert run("--trial", by=[3, 0]).returncode == 0
    assert "going by 1 run of campaign 1." in run("--dry-run", by=[3, 0]).stdout

    assert run(by=[3, 0]).returncode == 1
    again = json.loads(lab.home.command("campaign", "rerun", "test", "--json").stdout)
    assert [len(lab.attempts(run)) for run in again["runs"]] == [1, 2]

    changed = run("--extend", "test", by=[3, 0, 4], timeout_s=5)
    assert changed.returncode == 2
    assert "timeout_s: This differs from campaign 2's." in changed.stderr
    grown = json.loads(run("--extend", "test", "--json", by=[3, 0, 4]).stdout)
    assert {name: figure["value"] for name, figure in grown["summary"].items()} == {
        "quotient[by=3]": 4,
        "quotient[by=4]": 3,
    }
    assert "no runs left to pause" in lab.home.command("campaign", "pause", "2").stderr


def test_each_run_has_the_commit_that_it_came_from(lab):
    def git(*arguments):
        who = ["-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", *who, *arguments], cwd=lab.home.folder, text=True)

    def write(by, **keys):
        return lab.home.write_campaign(experiment="divide", params={}, matrix={"by": by}, **keys)

    git("init", "-q")
    git("add", write([1]))
    git("commit", "-qm", "first")
    head = git("rev-parse", "HEAD")[:12]
    assert lab.home.command("run", write([1])).returncode == 0
    assert lab.home.command("run", write([1, 2]), "--extend", "test").returncode == 0
    done = lab.home.command("run", write([1, 2, 3], commit="v2"), "--extend", "test", "--json")
    results = json.loads(done.stdout)
    assert [run["commit"] for run in results["runs"]] == [head, f"{head}-dirty", "v2"]
    assert results["spec"]["commit"] == head
