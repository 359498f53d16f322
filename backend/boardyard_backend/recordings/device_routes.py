# SPDX-License-Identifier: Apache-2.0
"""Register maps: those that come with Boardyard, and those that people add."""

from anyio import to_thread
from fastapi import APIRouter, HTTPException
from sqlalchemy import select

from boardyard_backend.accounts.access import PEOPLE_ONLY, Person, check_owner
from boardyard_backend.artifacts.shelves import uploaded
from boardyard_backend.context import Backend, Reading, TheBackend
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.device_tables import DeviceRow
from boardyard_schemas.listings import Change
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.devices.model import Device, Name
from boardyard_schemas.recordings.listings import DeviceListing, NewDevice

router = APIRouter(prefix="/devices", tags=["recordings"], dependencies=PEOPLE_ONLY)


@router.get("")
def list_devices(session: Reading, backend: TheBackend) -> list[DeviceListing]:
    catalog = backend.recordings.catalog()
    importers = {row.name: row.importer.name for row in session.scalars(select(DeviceRow))}
    return [
        DeviceListing.of(
            device, built_in=catalog.is_built_in(device.name), importer=importers.get(device.name)
        )
        for device in catalog.all()
    ]


@router.get("/{name}")
def get_device(name: Name, backend: TheBackend) -> Device:
    if (device := backend.recordings.catalog().get(name)) is None:
        raise HTTPException(404, f"There is no device {name}.")
    return device


@router.post("", status_code=201)
async def add_device(new: NewDevice, caller: Person, backend: TheBackend) -> DeviceListing:
    """Replaces one of the same name, if the caller added that or is an admin."""
    limiter = backend.recordings.whole_reads
    return await to_thread.run_sync(_add, backend, new, caller, limiter=limiter)


def _add(backend: Backend, new: NewDevice, caller: TokenRow) -> DeviceListing:
    from boardyard_schemas.recordings.devices.files import read_device

    source = uploaded(backend, "blob", new.blob)
    try:
        device = read_device(source)
    except BadInputError as error:  # it names the blob's path
        raise BadInputError(error.problems, new.name) from error
    if backend.recordings.catalog().is_built_in(device.name):
        message = f"{device.name} is the name of a device that comes with Boardyard."
        raise BadInputError.at((), message, "Give the device another name in the file.", new.name)
    with backend.database.writing() as session:
        if row := session.get(DeviceRow, device.name):
            check_owner(caller, row.importer_id)
            row.device = device
        else:
            row = DeviceRow(name=device.name, device=device, importer_id=caller.user_id)
            session.add(row)
        session.flush()
        importer = row.importer.name
    _note_change(backend)
    return DeviceListing.of(device, built_in=False, importer=importer)


@router.delete("/{name}", status_code=204)
def delete_device(name: Name, caller: Person, backend: TheBackend) -> None:
    """Its recordings stay, and show offsets in place of names."""
    if backend.recordings.catalog().is_built_in(name):
        raise HTTPException(409, f"{name} comes with Boardyard, and cannot be removed.")
    with backend.database.writing() as session:
        if (row := session.get(DeviceRow, name)) is None:
            raise HTTPException(404, f"There is no device {name}.")
        check_owner(caller, row.importer_id)
        session.delete(row)
    _note_change(backend)


def _note_change(backend: Backend) -> None:
    """In this order, or a page that asked again at once could get the old names."""
    backend.recordings.note_devices_changed()
    backend.changes.publish([Change(topic="devices"), Change(topic="recordings")])
