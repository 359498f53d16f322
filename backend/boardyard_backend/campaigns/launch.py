# SPDX-License-Identifier: Apache-2.0
"""Accepts a campaign whole, or refuses it with every reason."""

from sqlalchemy import insert
from sqlalchemy.orm import Session

from boardyard_backend.builds.waits import await_images, recipe_to_follow
from boardyard_backend.catalog.experiments import experiments_by_name, hosts_that_run
from boardyard_backend.catalog.images import check_stored, resolve_image
from boardyard_backend.farm.boards import FarmBoard, all_boards
from boardyard_backend.scheduling.matching import match_roles, suits
from boardyard_backend.store.blobs import BlobStore
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import CampaignRow, RolePlan, RunRow, StageRow
from boardyard_schemas.campaigns.checks import check_campaign, requests_by_role
from boardyard_schemas.campaigns.matrix import plan_runs
from boardyard_schemas.campaigns.spec import BoardRequest, CampaignSpec
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.experiments import (
    HOST_KIND,
    STOCK_IMAGE,
    BoardNeeds,
    ExperimentInfo,
    parse_file_reference,
)
from boardyard_schemas.problems import BadInputError, FieldPath


def vet_cells(session: Session, blobs: BlobStore, spec: CampaignSpec) -> ExperimentInfo:
    """Raises BadInputError unless every cell suits the experiment and its files are here."""
    experiments = experiments_by_name(session)
    for place, reference in check_campaign(spec, experiments).items():
        uploaded = parse_file_reference(reference)
        if uploaded is None or blobs.find(uploaded[0]) is None:
            fix = "Upload it in the form, or start the campaign with 'boardyard run'."
            raise BadInputError.at(place, f"The file '{reference}' has not been uploaded.", fix)
    return experiments[spec.experiment]


def vet(session: Session, blobs: BlobStore, spec: CampaignSpec) -> dict[str, RolePlan]:
    """Raises BadInputError unless this lab can run the campaign. Returns what each role takes."""
    experiment = vet_cells(session, blobs, spec)
    roles, boards = {}, all_boards(session)
    for role, request in requests_by_role(spec, experiment).items():
        needs = experiment.roles[role]
        if _only_the_host_will_do(spec, role, request, needs, boards):
            roles[role] = RolePlan(request=request, needs=needs, image=None, host_only=True)
            continue
        if request.image or spec.image:  # the lab host would not run it
            needs = needs.model_copy(update={"host": False})
        place = (*_place_of(spec, role), "image") if request.image else ("image",)
        name = _image_name(request.image or spec.image, request, needs, boards, place)
        recipe = recipe_to_follow(session, name)
        image = None if recipe else resolve_image(session, name, place)
        if image:
            check_stored(blobs, image, place)
        roles[role] = RolePlan(request=request, needs=needs, image=image, recipe=recipe)
    _check_boards_exist(session, spec, roles, boards)
    return roles


def launch(
    session: Session, spec: CampaignSpec, roles: dict[str, RolePlan], owner_id: int
) -> CampaignRow:
    campaign = CampaignRow(owner_id=owner_id, spec=spec, state=CampaignState.QUEUED)
    stage = StageRow(campaign=campaign, position=0, experiment=spec.experiment, roles=roles)
    session.add(stage)
    session.flush()
    runs = [{"stage_id": stage.id, "commit": spec.commit, **vars(run)} for run in plan_runs(spec)]
    session.connection().execute(insert(RunRow), runs)
    await_images(session, stage)
    announce(session, "campaigns", campaign.id)
    return campaign


def _only_the_host_will_do(
    spec: CampaignSpec, role: str, request: BoardRequest, needs: BoardNeeds, boards: list[FarmBoard]
) -> bool:
    """Raises BadInputError if the campaign asks for it, and the experiment has not opted in."""
    named = any(board.is_host and board.name == request.name for board in boards)
    if (request.kind == HOST_KIND or named) and not needs.host:
        raise BadInputError.at(
            (*_place_of(spec, role), "name" if named else "kind"),
            f"The experiment '{spec.experiment}' may not run on the lab host's own CPU.",
            "Choose another board. Only an experiment with BoardNeeds(host=True) runs there.",
        )
    plan = RolePlan(request=request, needs=needs, image=None)
    return {board.is_host for board in boards if suits(board, plan)} == {True}


def _image_name(
    named: str | None,
    request: BoardRequest,
    needs: BoardNeeds,
    boards: list[FarmBoard],
    place: FieldPath,
) -> str:
    plan = RolePlan(request=request, needs=needs, image=None)
    stand_ins = {board.own_stock_image for board in boards if suits(board, plan)}
    own = stand_ins.pop() if len(stand_ins) == 1 else None
    if own and named == STOCK_IMAGE:
        message = "A virtual board of this kind cannot boot the stock image."
        raise BadInputError.at(place, message, f"Write '{own}', or choose another board.")
    return named or (own if own and needs.image == STOCK_IMAGE else needs.image)


def _check_boards_exist(
    session: Session, spec: CampaignSpec, roles: dict[str, RolePlan], boards: list[FarmBoard]
) -> None:
    for host in hosts_that_run(session, spec.experiment):
        if match_roles(roles, [board for board in boards if board.host == host.name]) is not None:
            return
    present = ", ".join(f"{board.name} ({board.kind})" for board in boards[:20]) or "none"
    raise BadInputError.at(
        ("boards",) if spec.boards else ("board",),
        "No lab host has boards that match this and suit the experiment.",
        f"Change the kind, name or tags. The lab's boards: {present}.",
    )


def _place_of(spec: CampaignSpec, role: str) -> FieldPath:
    return ("board",) if spec.board else ("boards", role)
