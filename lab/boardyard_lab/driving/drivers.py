# SPDX-License-Identifier: Apache-2.0
"""Chooses labgrid's stock drivers for whatever resources a target has."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from labgrid import Target, driver
from labgrid.exceptions import NoDriverFoundError, NoSupplierFoundError
from labgrid.protocol import ConsoleProtocol, PowerProtocol

from boardyard_lab.driving.rfc2217 import poll_promptly
from boardyard_lab.errors import LabError

_POWER_DRIVERS = (
    driver.NetworkPowerDriver,
    driver.PDUDaemonDriver,
    driver.SiSPMPowerDriver,
    driver.TasmotaPowerDriver,
    driver.YKUSHPowerDriver,
    driver.USBPowerDriver,
)


def power_driver(target: Target) -> Any:
    lacking = "power switch. Check that its exporter is running and offers one"
    return _configured(target, PowerProtocol) or find_or_add(target, _POWER_DRIVERS, lacking)


def console_driver(target: Target) -> Any:
    poll_promptly()
    lacking = "serial port. Check that its exporter is running and offers one"
    return _configured(target, ConsoleProtocol) or find_or_add(
        target, [driver.SerialDriver], lacking, timeout=10.0
    )


def find_or_add(target: Target, classes: Sequence[type], lacking: str, **arguments: object) -> Any:
    """The driver that an environment file gives, or else the first that finds its resource."""
    for cls in classes:
        if found := _configured(target, cls):
            return found
    for cls in classes:
        with suppress(NoSupplierFoundError):
            return cls(target, None, **arguments)
    offered = ", ".join(sorted(type(resource).__name__ for resource in target.resources))
    raise LabError(
        f"{target.name} has no {lacking}. Of several of a class, name one 'default'. "
        f"It has: {offered or 'nothing'}."
    )


def _configured(target: Target, cls: type) -> Any:
    if not any(isinstance(each, cls) for each in target.drivers):
        return None
    with suppress(NoDriverFoundError):
        return target.get_driver(cls, name="default", activate=False)
    try:
        return target.get_driver(cls, activate=False)
    except NoDriverFoundError as error:
        raise LabError(
            f"{target.name} has several drivers for {cls.__name__}. Name one 'default'."
        ) from error
