# SPDX-License-Identifier: Apache-2.0
"""Can Linux tell the actual image? It learns on disks of its own, where it knows the answer."""

from collections.abc import Iterator

from boardyard_workers.experiments import Show
from boardyard_workers.experiments.enigma import deployment
from boardyard_workers.experiments.enigma.bench import Bench
from boardyard_workers.experiments.enigma.classifier import Trial, advantage_of
from boardyard_workers.experiments.enigma.deployment import Segments
from boardyard_workers.experiments.enigma.features import Onlooker

_TRIALS_A_DEPLOYMENT = 100


def observe(bench: Bench) -> None:
    params, onlooker = bench.params, Onlooker()
    secrets = deployment.draw(bench.secrets, params.training_trials + params.trials, bench.random)
    with bench.context.step("Watch, knowing the answers") as show:
        training = list(_trials(bench, onlooker, secrets[: params.training_trials], show))
    with bench.context.step("Watch other disks") as show:
        held_out = list(_trials(bench, onlooker, secrets[params.training_trials :], show))
    with bench.context.step("Learn, and guess"):
        advantage = advantage_of(training, held_out, params.seed)
    bench.report(
        observer_advantage_pp=advantage.pp,
        observer_advantage_low_pp=advantage.low_pp,
        observer_advantage_high_pp=advantage.high_pp,
        following_advantage_pp=advantage.following_pp,
        observer_trials=len(held_out),
    )


def _trials(bench: Bench, onlooker: Onlooker, secrets: Segments, show: Show) -> Iterator[Trial]:
    """With no shuffles, so that there are exactly K disks and the observer can follow each."""
    for start in range(0, len(secrets), _TRIALS_A_DEPLOYMENT):
        show(f"{start} of {len(secrets)} activities")
        activities, script = secrets[start : start + _TRIALS_A_DEPLOYMENT], bench.script()
        site, _ = bench.protected_site(script, activities)
        entries = [site.act(each) for each in activities]
        played = bench.service.play(script)
        bench.require(not site.wrong_reads(played.entries), "The trustlet read wrong bytes.")
        identities = played.entries[entries[0] - 1].identities
        for entry in entries:
            bench.random.shuffle(identities)
            disks = [each.name for each in identities]
            rows = onlooker.look(played.during(entry), disks)
            yield Trial(rows, [each.is_actual for each in identities].index(1), disks)
