# SPDX-License-Identifier: Apache-2.0
"""Pausing, taking turns, holding runs to a board, and running them again."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "campaigns", sa.Column("paused", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("campaigns", sa.Column("served_at", sa.DateTime()))
    op.create_index("ix_campaigns_owner_id_served_at", "campaigns", ["owner_id", "served_at"])
    op.add_column("runs", sa.Column("board_group", sa.String()))
    op.add_column("runs", sa.Column("held_to", sa.String()))
    op.add_column("runs", sa.Column("avoids", sa.String()))
    op.add_column(
        "runs", sa.Column("earlier_attempts", sa.Integer(), nullable=False, server_default="0")
    )
    op.create_index("ix_runs_stage_id_board_group", "runs", ["stage_id", "board_group"])
    op.create_index(
        "ix_runs_stage_id_state_held_to_id", "runs", ["stage_id", "state", "held_to", "id"]
    )
