# SPDX-License-Identifier: Apache-2.0
"""Builds the labgrid target of a place from the resources that its exporter offers."""

import os
from collections.abc import Sequence

from labgrid import Target, target_factory
from labgrid.driver import NetworkPowerDriver, SerialDriver, ShellDriver, UBootDriver
from labgrid.exceptions import NoResourceFoundError, NoSupplierFoundError
from labgrid.resource import NetworkService

from boardyard_lab.driving import strategy
from boardyard_lab.driving.console import GuardedConsole
from boardyard_lab.driving.login import LOGIN_PROMPT, SHELL_PROMPT
from boardyard_lab.errors import LabError
from boardyard_lab.inventory import BoardDescription
from boardyard_lab.places import ExportedResource

# The console's guard keeps the real deadlines, so labgrid's own must never come first.
_NEVER_S = 1_000_000


def build_target(description: BoardDescription, resources: Sequence[ExportedResource]) -> Target:
    """A target with a BoardStrategy. Nothing is connected to until it is used.

    The resources are a snapshot, so a board can still be switched off once the coordinator or
    the exporter has gone.
    """
    target = Target(description.name)
    for resource in resources:
        target_factory.make_resource(target, resource.cls, resource.name, resource.args)
    try:
        NetworkPowerDriver(target, "power", delay=0.0)
        SerialDriver(target, "serial", timeout=10.0)
    except NoSupplierFoundError as error:
        raise _not_exported(target, "power switch or serial port") from error
    GuardedConsole(target, "guarded")
    target.set_binding_map({"console": "guarded"})
    UBootDriver(
        target,
        "bootloader",
        prompt=strategy.BOOTLOADER_PROMPT,
        bootstring=strategy.KERNEL_STARTS,
        boot_command="run bootcmd_virtio0",  # the disk alone: plain bootcmd would try TFTP next
        login_timeout=_NEVER_S,
        boot_timeout=_NEVER_S,
    )
    target.set_binding_map({"console": "guarded"})
    ShellDriver(
        target,
        "shell",
        prompt=f".*?{SHELL_PROMPT}",  # after any amount of noise
        login_prompt=LOGIN_PROMPT,
        username=description.login.username,
        login_timeout=_NEVER_S,
    )
    strategy.BoardStrategy(target, description)
    _bypass_http_proxy(service_address(target, "runner")[0])
    return target


def service_address(target: Target, name: str) -> tuple[str, int]:
    """The host and port of the place's NetworkService with this name."""
    try:
        service = target.get_resource(NetworkService, name=name)
    except NoResourceFoundError as error:
        raise _not_exported(target, f"NetworkService named '{name}'") from error
    return service.address, service.port


def _not_exported(target: Target, what: str) -> LabError:
    return LabError(f"The place {target.name} has no {what}. Check that its exporter is running.")


def _bypass_http_proxy(host: str) -> None:
    """labgrid would send the power switch's requests to the user's web proxy, even on loopback."""
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    if direct != "*" and host not in direct.split(","):
        os.environ["no_proxy"] = f"{direct},{host}".lstrip(",")
