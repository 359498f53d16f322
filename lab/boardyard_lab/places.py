# SPDX-License-Identifier: Apache-2.0
"""Places and locks on a labgrid coordinator.

labgrid's own client serves one user in a process, needs an event loop and waits for ever on a
coordinator that has gone. This one speaks the same gRPC protocol with none of those limits.
"""

import os
import queue
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import grpc
from labgrid.remote.common import Place, ResourceEntry
from labgrid.remote.generated import labgrid_coordinator_pb2 as messages
from labgrid.remote.generated.labgrid_coordinator_pb2_grpc import CoordinatorStub
from labgrid.util import labgrid_version

from boardyard_lab.errors import LabError
from boardyard_lab.inventory import BoardDescription

# Otherwise gRPC restarts its threads, or complains, whenever this process starts another.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

_OBSERVER = "boardyard/observer"
_CHANNEL_OPTIONS = [
    # The coordinator tells users apart by connection, so channels must not share one.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_http_proxy", 0),
]


@dataclass(frozen=True)
class PlaceStatus:
    locked_by: str | None
    available: bool
    """Whether an exporter offers the place's resources."""


@dataclass(frozen=True)
class ExportedResource:
    """A labgrid resource by its name in the place, its class and its arguments."""

    name: str
    cls: str
    args: dict[str, Any]
    extra: dict[str, Any]
    available: bool


class Coordinator:
    """A blocking, thread-safe client. Calls raise LabError, and the next one connects afresh.

    A holder is labgrid's "HOST/USER", such as "boardyard/attempt-42".
    """

    def __init__(self, address: str, *, timeout_s: float = 10) -> None:
        self.address = address
        self._timeout_s = timeout_s
        self._mutex = threading.Lock()
        self._session: _Session | None = None

    def ensure_place(self, board: BoardDescription, exporter: str) -> None:
        """Create or update the board's place, made of the exporter's group of the same name."""
        name, pattern = board.name, f"{exporter}/{board.name}/*"
        with self._observer() as session:
            if name not in session.places:
                session.call("AddPlace", name=name)
                session.sync()
            place = session.places[name]
            matches = {repr(match) for match in place.matches if match.group == name}
            for stale in matches - {pattern}:
                session.call("DeletePlaceMatch", placename=name, pattern=stale)
            if pattern not in matches:
                session.call("AddPlaceMatch", placename=name, pattern=pattern)
            tags = {**board.tags, "kind": board.kind}
            if place.tags != tags:
                removed = dict.fromkeys(place.tags, "")
                session.call("SetPlaceTags", placename=name, tags=removed | tags)

    def add_place(self, name: str) -> None:
        with self._observer() as session:
            session.call("AddPlace", name=name)

    def status(self) -> dict[str, PlaceStatus]:
        with self._observer() as session:
            return {
                name: PlaceStatus(
                    place.acquired or None,
                    any(each.available for each in session.resources_of(place)),
                )
                for name, place in session.places.items()
            }

    def resources(self, place: str) -> list[ExportedResource]:
        """What exporters list for the place at this moment, plugged in or not."""
        with self._observer() as session:
            return session.resources_of(session.place(place))

    def lock(self, place: str, holder: str) -> None:
        """Lock the place, unless `holder` already has."""
        with closing(_Session(self.address, holder, self._timeout_s)) as session:
            session.sync()
            if not session.place(place).acquired:
                try:
                    session.call("AcquirePlace", placename=place)
                    return
                except LabError:
                    # Someone was quicker, perhaps another process acting for the same holder.
                    session.sync()
                    if not session.place(place).acquired:
                        raise
            if (locked_by := session.place(place).acquired) != holder:
                raise LabError(f"{place} is locked by {locked_by}. Wait until it is released.")

    def unlock(self, place: str, holder: str) -> None:
        """Release the place if `holder` has it; anyone else's lock stays."""
        if not holder:
            raise ValueError("labgrid releases anyone's lock when the holder is empty")
        with self._observer() as session:
            if place in session.places:
                session.call("ReleasePlace", placename=place, fromuser=holder)

    def close(self) -> None:
        with self._mutex:
            self._disconnect()

    @contextmanager
    def _observer(self) -> Iterator["_Session"]:
        with self._mutex:
            if self._session and self._session.ended:
                self._disconnect()
            self._session = self._session or _Session(self.address, _OBSERVER, self._timeout_s)
            try:
                self._session.sync()
                yield self._session
            except BaseException:
                self._disconnect()
                raise

    def _disconnect(self) -> None:
        if self._session:
            self._session.close()
            self._session = None


class _Session:
    """One user's connection, with a copy of the coordinator's state as of the last `sync`."""

    def __init__(self, address: str, user: str, timeout_s: float) -> None:
        self.places: dict[str, Place] = {}
        self._resources: dict[tuple[str, str, str], ResourceEntry] = {}
        self._address = address
        self._timeout_s = timeout_s
        self._channel = grpc.insecure_channel(address, options=_CHANNEL_OPTIONS)
        self._stub = CoordinatorStub(self._channel)
        self._outbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._send(startup={"name": user, "version": labgrid_version()})
        self._send(subscribe={"all_places": True})
        self._send(subscribe={"all_resources": True})
        self._stream = self._stub.ClientStream(iter(self._outbox.get, None))

    @property
    def ended(self) -> bool:
        return bool(self._stream.done())

    def sync(self) -> None:
        """Take in every change that the coordinator has made so far."""
        self._send(sync={"id": 1})
        give_up = threading.Timer(self._timeout_s, self._stream.cancel)
        give_up.daemon = True
        give_up.start()
        try:
            for message in self._stream:
                for update in message.updates:
                    self._apply(update)
                if message.HasField("sync"):
                    return
        except grpc.RpcError as error:
            raise self._unreachable() from error
        finally:
            give_up.cancel()
        raise self._unreachable()

    def call(self, method: str, **fields: object) -> None:
        request = getattr(messages, f"{method}Request")(**fields)
        try:
            getattr(self._stub, method)(request, timeout=self._timeout_s)
        except grpc.RpcError as error:
            if error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED):
                raise self._unreachable() from error
            raise LabError(f"The labgrid coordinator refused: {error.details()}.") from error

    def place(self, name: str) -> Place:
        if name not in self.places:
            raise LabError(
                f"The labgrid coordinator has no place named {name}. "
                "Check the name, and that the lab agent of its host is running."
            )
        return self.places[name]

    def resources_of(self, place: Place) -> list[ExportedResource]:
        return [
            ExportedResource(match.rename or name, entry.cls, entry.args, entry.extra, entry.avail)
            for (exporter, group, name), entry in self._resources.items()
            if (match := place.getmatch((exporter, group, entry.cls, name)))
        ]

    def close(self) -> None:
        self._outbox.put(None)
        self._channel.close()

    def _send(self, **fields: object) -> None:
        self._outbox.put(messages.ClientInMessage(**fields))

    def _apply(self, update: Any) -> None:
        match update.WhichOneof("kind"):
            case "place":
                self.places[update.place.name] = Place.from_pb2(update.place)
            case "del_place":
                self.places.pop(update.del_place, None)
            case "resource":
                entry = ResourceEntry(ResourceEntry.data_from_pb2(update.resource))
                self._resources[_key(update.resource.path)] = entry
            case "del_resource":
                self._resources.pop(_key(update.del_resource), None)

    def _unreachable(self) -> LabError:
        return LabError(
            f"The labgrid coordinator at {self._address} does not answer. Check that it is running."
        )


def _key(path: Any) -> tuple[str, str, str]:
    return path.exporter_name, path.group_name, path.resource_name
