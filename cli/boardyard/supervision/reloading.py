# SPDX-License-Identifier: Apache-2.0
"""Takes up a changed inventory or experiment in a running lab, once nothing is leased."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from boardyard.supervision.plan import LabPlan
from boardyard.supervision.setup import set_up
from boardyard.supervision.supervisor import Supervisor
from boardyard.terminal import say
from boardyard_lab.errors import LabError
from boardyard_lab.inventory import Inventory, load_inventory
from boardyard_schemas.problems import BadInputError
from boardyard_workers.outside_sources import OutsideSources
from boardyard_workers.settings import HostSettings
from boardyard_workers.spool import Spool

_PERIOD_S = 1

_Stamps = dict[Path, int]


class Reloader:
    def __init__(self, settings: HostSettings, inventory: Inventory, plan: LabPlan) -> None:
        self._settings, self._inventory, self._plan = settings, inventory, plan
        self._sources = OutsideSources(settings.state_dir)
        self._inventory_stamps: _Stamps = {}
        self._inventory_is_bad = False
        self._loaded_packages = self._last_packages = _packages()

    @contextmanager
    def watching(self, supervisor: Supervisor) -> Iterator[None]:
        stopping = threading.Event()

        def watch() -> None:
            idle_looks = 0
            while not stopping.wait(_PERIOD_S):
                with suppress(OSError):  # such as a full disk, which passes
                    idle_looks = 0 if self._is_busy() else idle_looks + 1
                    if idle_looks > 1:  # one may have fallen between two runs
                        self._reload_inventory(supervisor)
                        self._reload_experiments(supervisor)

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            stopping.set()

    def _is_busy(self) -> bool:
        return any(spool.is_held() for spool in Spool.existing(self._settings.state_dir))

    def _reload_inventory(self, supervisor: Supervisor) -> None:
        path = self._settings.editable_inventory
        if (stamps := _stamps(path)) == self._inventory_stamps:
            return
        try:
            inventory = load_inventory(HostSettings().inventory)
            if inventory != self._inventory:
                set_up(inventory)
                if self._is_busy():  # fetching a meter's tools takes a while
                    return
                say(f"{path} has changed, so the boards are being read again.")
                supervisor.replace(self._plan.host_parts(inventory))
                self._inventory = inventory
            self._inventory_is_bad = False
        except BadInputError as error:
            self._inventory_is_bad = True
            say(
                f"{error}\nThe lab keeps its boards, but runs nothing on them until that is mended."
            )
        except LabError as error:
            say(f"{error}\nThe lab keeps its boards. Save {path} again to try once more.")
        self._inventory_stamps = stamps

    def _reload_experiments(self, supervisor: Supervisor) -> None:
        packages, before = _packages(), self._last_packages
        self._last_packages = packages
        # An installer may be at work, and a worker does not start on a bad inventory.
        if packages != before or self._inventory_is_bad:
            return
        if packages != self._loaded_packages or self._sources.have_changed():
            say("A package has changed, so the experiments are being loaded again.")
            self._sources.forget()
            supervisor.replace([part for part in self._plan.parts if part.name == "worker"])
            self._loaded_packages = packages


def _packages() -> _Stamps:
    """All that are installed, since an experiment may have failed for want of any."""
    folders = [found for place in sys.path for found in Path(place).glob("*.dist-info")]
    return _stamps(*folders, *(folder / "entry_points.txt" for folder in folders))


def _stamps(*paths: Path) -> _Stamps:
    stamps = {}
    for path in paths:
        with suppress(FileNotFoundError):
            stamps[path] = path.stat().st_mtime_ns
    return stamps
