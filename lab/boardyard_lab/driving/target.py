# SPDX-License-Identifier: Apache-2.0
"""Builds a board's labgrid target from its place, its environment file, or both."""

import os
from urllib.parse import urlsplit

from labgrid import Target
from labgrid.resource import NetworkPowerPort, NetworkService, PDUDaemonPort
from labgrid.strategy import Strategy

from boardyard_lab.driving.place_resources import PlaceResources
from boardyard_lab.driving.stock_strategy import StockStrategy
from boardyard_lab.driving.strategy import BoardStrategy
from boardyard_lab.driving.users_strategy import UsersStrategy
from boardyard_lab.errors import LabError, in_words
from boardyard_lab.inventory import BoardDescription
from boardyard_lab.labgrid_files.environment import load_target
from boardyard_lab.places import Coordinator
from boardyard_schemas.problems import BadInputError


def build_strategy(board: BoardDescription, places: Coordinator, place: str) -> BoardStrategy:
    """A strategy on a new target. No hardware is connected to until it is used."""
    try:
        described = load_target(board) if board.environment else None
        target = Target(board.name, env=described.environment if described else None)
        PlaceResources(target, places, place)
        if described:
            described.add_to(target)
    except LabError:
        raise
    except BadInputError as error:
        raise LabError(str(error)) from error
    except Exception as error:
        raise LabError(
            f"labgrid cannot put {board.name} together: {in_words(error)}. "
            f"Check {board.environment or 'its exporter'}, and that its place has every resource."
        ) from error
    for resource in target.resources:
        if isinstance(resource, NetworkPowerPort | PDUDaemonPort):
            _bypass_http_proxy(urlsplit("//" + resource.host.split("://")[-1]).hostname or "")
    theirs = any(isinstance(driver, Strategy) for driver in target.drivers)
    return UsersStrategy(target, board) if theirs else StockStrategy(target, board)


def service_address(target: Target, name: str) -> tuple[str, int]:
    """The host and port of the target's NetworkService with this name."""
    if (service := _services(target).get(name)) is None:
        raise LabError(
            f"{target.name} has no NetworkService named '{name}'. "
            "Check that its exporter is running."
        )
    return service.address, service.port


def runner_address(target: Target, board: BoardDescription) -> tuple[str, int]:
    services = _services(target)
    if "runner" in services or board.virtual:
        return service_address(target, "runner")
    if board.address:
        return str(board.address.ip), board.runner_port
    hosts = {service.address for service in services.values()}
    # After a % comes an interface of the exporter's host, which only SSH can use.
    if len(hosts) == 1 and (host := hosts.pop()) and "%" not in host:
        return host, board.runner_port
    raise LabError(f"The address of {board.name} is not known. Give it an 'address'.")


def _services(target: Target) -> dict[str | None, NetworkService]:
    return {each.name: each for each in target.resources if isinstance(each, NetworkService)}


def _bypass_http_proxy(host: str) -> None:
    """labgrid would send the power switch's requests to the user's web proxy, even on loopback."""
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    if host and direct != "*" and host not in direct.split(","):
        os.environ["no_proxy"] = f"{direct},{host}".lstrip(",")
