# SPDX-License-Identifier: Apache-2.0
"""Gives a target the resources of a place, as labgrid's own client would."""

from typing import Any

from labgrid import Target, target_factory
from labgrid.resource.common import ManagedResource

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError
from boardyard_lab.places import Coordinator, ExportedResource

_POLL_S = 0.2
_POLL_AFTER_FAILURE_S = 30


class PlaceResources:
    """USB devices come and go, so they follow the coordinator. The rest are a snapshot.

    With no coordinator all stay as they were, so a board can still be switched off.
    """

    def __init__(self, target: Target, coordinator: Coordinator, place: str) -> None:
        self._coordinator = coordinator
        self._place = place
        self._followed: dict[tuple[str, str], Any] = {}
        self._next_poll = Deadline(_POLL_S)
        for exported in coordinator.resources(place):
            # A class that only someone else's imports define is none that our drivers need.
            cls = target_factory.resources.get(exported.cls)
            if cls and (exported.available or issubclass(cls, ManagedResource)):
                self._add(target, exported)

    def poll(self) -> None:
        if not self._next_poll.expired:
            return
        try:
            offered = {
                (each.cls, each.name): each for each in self._coordinator.resources(self._place)
            }
        except LabError:
            self._next_poll = Deadline(_POLL_AFTER_FAILURE_S)
            return
        for key, resource in self._followed.items():
            if exported := offered.get(key):
                for name, value in {**exported.args, "avail": exported.available}.items():
                    setattr(resource, name, value)
        self._next_poll = Deadline(_POLL_S)

    def _add(self, target: Target, exported: ExportedResource) -> None:
        resource = target_factory.make_resource(target, exported.cls, exported.name, exported.args)
        resource.extra = exported.extra
        if isinstance(resource, ManagedResource):
            resource.manager.resources.remove(resource)
            resource.manager, resource.avail = self, exported.available
            self._followed[exported.cls, exported.name] = resource
