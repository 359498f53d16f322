# SPDX-License-Identifier: Apache-2.0
"""What each study does, and reports."""

import difflib

from boardyard_workers.experiments import CheckFailedError, RunContext, TableView, keep_view
from boardyard_workers.experiments.trustshadow import costs, nginx
from boardyard_workers.experiments.trustshadow.leaks import look_for_a_secret
from boardyard_workers.experiments.trustshadow.metrics import METRICS
from boardyard_workers.experiments.trustshadow.params import TrustShadowParams
from boardyard_workers.experiments.trustshadow.programs import PROGRAMS
from boardyard_workers.experiments.trustshadow.shield import MODES, Mode, Shield
from boardyard_workers.experiments.trustshadow.tampering import CHECKS, Victims


class Study:
    def __init__(self, context: RunContext, params: TrustShadowParams) -> None:
        self._context = context
        self._params = params
        self._shield = Shield(context)
        self._board = self._shield.board

    def report(self, name: str, value: float) -> None:
        self._context.metric(name, value, METRICS[name].unit, self._board.origin)

    def programs(self) -> None:
        complaints = {}
        for name, run in PROGRAMS.items():
            with self._context.step(f"Run {name} in each mode"):
                try:
                    native, *others = (run(self._shield, mode).splitlines() for mode in MODES)
                except CheckFailedError as error:
                    complaints[name] = str(error)
                    continue
            for mode, lines in zip(MODES[1:], others, strict=True):
                if lines != native or not native:
                    changes = difflib.unified_diff(native, lines, "native", mode, lineterm="")
                    complaints[name] = "\n".join(changes)
        self.report("programs_passed", len(PROGRAMS) - len(complaints))
        if complaints:
            raise CheckFailedError("\n".join(f"{name}: {why}" for name, why in complaints.items()))

    def leaks(self) -> None:
        folder = self._shield.folder_on_disk()
        native, *shielded = (look_for_a_secret(self._shield, mode, folder) for mode in MODES)
        self._shield.remove_from_disk(folder)
        leaks = sum(each.in_memory + each.on_disk for each in shielded)
        self.report("plaintext_leaks", leaks)
        self.report("native_memory_sightings", native.in_memory)
        self.report("native_disk_sightings", native.on_disk)
        if leaks or not (native.in_memory and native.on_disk):
            raise CheckFailedError(f"The search found {native} natively, and {shielded} shielded.")

    def tampering(self) -> None:
        """Another shielded program waits throughout, and must be none the worse."""
        params, victims = self._params, Victims(self._shield)
        seeds = range(1000 * params.seed, 1000 * params.seed + params.faults)
        bystander = self._shield.launcher("encrypted", ["cat"])
        with self._board.attach(f"{bystander} cat") as echo:
            alarms = sum(not victims.run("none", seed).is_clean for seed in seeds)
            found = {}
            for kind, check in CHECKS.items():
                with self._context.step(f"Tamper: {kind}"):
                    found[kind] = sum(victims.run(kind, seed).check == check for seed in seeds)
            echo.settimeout(60)
            echo.sendall(b"!")
            alarms += echo.recv(1) != b"!"
        self.report("tamperings", len(CHECKS) * len(seeds))
        self.report("tamperings_detected", sum(found.values()))
        self.report("false_alarms", alarms)
        rows = tuple((kind, CHECKS[kind], len(seeds), count) for kind, count in found.items())
        columns = ("The proxy tampers with", "The check", "Times", "Detected")
        keep_view(
            self._context, "tampering", TableView(title="Tampering", columns=columns, rows=rows)
        )
        if alarms or min(found.values()) < len(seeds):
            raise CheckFailedError(
                f"Of {len(seeds)} each, it detected {found}, with {alarms} false alarms."
            )

    def operation(self) -> None:
        self._bench(self._params.operation, self._shield.folder, [])

    def file(self) -> None:
        folder = self._shield.folder_on_disk()
        self._bench(self._params.writing, folder, [folder] * self._params.protected)
        self._shield.remove_from_disk(folder)

    def nginx(self) -> None:
        site = nginx.make_site(self._board)
        self._board.execute(f"seq 999999 | head -c {self._params.response_kib}k >{site}/pages/page")
        launchers = {mode: self._shield.launcher(mode, ["nginx"]) for mode in MODES}

        def measure(mode: Mode, count: int) -> costs.Cost:
            with nginx.serving(self._board, launchers[mode], site):
                return costs.time_responses(self._board, "page", count)

        self._compare(measure)

    def _bench(self, test: str, folder: str, protected: list[str]) -> None:
        launchers = {
            mode: self._shield.launcher(mode, ["shadow-bench"], protected=protected)
            for mode in MODES
        }

        def measure(mode: Mode, count: int) -> costs.Cost:
            command = f"{launchers[mode]} shadow-bench {test} {count} {folder}/{mode}"
            return costs.time_operation(self._board, command, count)

        self._compare(measure)

    def _compare(self, measure: costs.Measure) -> None:
        with self._context.step("Take turns"):
            for name, value in costs.figures(costs.compare(measure, self._params.rounds)):
                self.report(name, value)
