# SPDX-License-Identifier: Apache-2.0
"""Experiments from a package that is not ours, found through its entry points."""

from typing import ClassVar

from boardyard_workers.experiments import BoardNeeds, CheckFailedError, Experiment, Model, Origin


class RelayParams(Model):
    count: int = 1000


class Relay(Experiment[RelayParams]):
    """Carries a file from one board to another."""

    params = RelayParams
    roles: ClassVar = {"sender": BoardNeeds(), "receiver": BoardNeeds(meter=True)}

    def run(self, context, params):
        sender, receiver = context.boards["sender"], context.boards["receiver"]
        sender.execute(f"seq {params.count} > numbers")
        receiver.put(sender.get("numbers"), "numbers")
        with receiver.phase("count") as tally:
            lines = int(receiver.execute("sleep 0.2; wc -l < numbers").stdout)
            tally.operations = lines
        if receiver.execute("exit 3", check=False).status != 3:
            raise CheckFailedError("The status was lost.")
        context.metric("lines", lines, "count", receiver.origin)


class DivideParams(Model):
    by: int


class Divide(Experiment[DivideParams]):
    """Needs no board."""

    params = DivideParams
    roles: ClassVar = {}

    def run(self, context, params):
        context.metric("quotient", 12 / params.by, "", Origin.MEASURED)


class WaitParams(Model):
    way: str
    load: int


class Wait(Experiment[WaitParams]):
    """Reports 101 made-up waits, whose mean is (load + repeat), doubled for the way 'slow'."""

    params = WaitParams
    roles: ClassVar = {}

    def run(self, context, params):
        mean = (params.load + context.repeat) * (2 if params.way == "slow" else 1)
        waits = (mean + step / 64 for step in range(-50, 51))
        context.samples("wait", waits, "ms", Origin.MODELLED)
