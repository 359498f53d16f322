# SPDX-License-Identifier: Apache-2.0
"""Which boards can take which roles."""

from collections.abc import Mapping, Sequence

from boardyard_backend.farm.boards import FarmBoard
from boardyard_backend.store.tables import RolePlan


def suits(board: FarmBoard, plan: RolePlan) -> bool:
    request, needs = plan.request, plan.needs
    return (
        request.name in (None, board.name)
        and request.kind in (None, board.kind)
        and request.tags.items() <= board.tags.items()
        and needs.allows(board.kind)
        and (board.is_host or not plan.host_only)
        and (not board.own_stock_image or _is_asked_for(board, plan))
        and (not needs.meter or board.power_origin is not None)
    )


def _is_asked_for(board: FarmBoard, plan: RolePlan) -> bool:
    """Such a board boots none of the usual images, so it takes no work that was meant for any."""
    return bool(plan.request.name or plan.request.kind or board.kind in plan.needs.kinds)


def match_roles(
    roles: Mapping[str, RolePlan], boards: Sequence[FarmBoard]
) -> dict[str, FarmBoard] | None:
    """A different board for every role, or None if there is no way.

    A lab host's own CPU never goes with a virtual board, which would load it.
    """
    if len(roles) > 1 and any(board.is_host for board in boards):
        others = _match(roles, [board for board in boards if not board.is_host])
        return others or _match(roles, [board for board in boards if not board.virtual])
    return _match(roles, boards)


def _match(
    roles: Mapping[str, RolePlan], boards: Sequence[FarmBoard]
) -> dict[str, FarmBoard] | None:
    role_of: dict[str, str] = {}

    def seat(role: str, tried: set[str]) -> bool:
        # An augmenting path: take a free board, or one whose role can move to another.
        for board in sorted(boards, key=lambda board: board.name in role_of):
            if (name := board.name) not in tried and suits(board, roles[role]):
                tried.add(name)
                if name not in role_of or seat(role_of[name], tried):
                    role_of[name] = role
                    return True
        return False

    if not all(seat(role, set()) for role in roles):
        return None
    board_of = {role_of[board.name]: board for board in boards if board.name in role_of}
    return {role: board_of[role] for role in roles}
