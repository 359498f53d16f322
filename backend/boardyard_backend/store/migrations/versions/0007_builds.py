# SPDX-License-Identifier: Apache-2.0
"""Builds, the campaigns that wait for them, and the sources of hosts and images."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("hosts", sa.Column("firmware", sa.JSON()))
    op.add_column("images", sa.Column("fingerprint", sa.String()))
    op.create_table(
        "builds",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("image_name", sa.String(), nullable=False, index=True),
        sa.Column("host_name", sa.String(), sa.ForeignKey("hosts.name"), nullable=False),
        sa.Column("owner_id", sa.Integer(), sa.ForeignKey("users.id"), nullable=False),
        sa.Column("lease_id", sa.Integer(), sa.ForeignKey("leases.id"), index=True),
        sa.Column("cause", sa.String(), nullable=False),
        sa.Column("by_hand", sa.Boolean(), nullable=False),
        sa.Column("fingerprint", sa.String()),
        sa.Column("state", sa.String(20), nullable=False, index=True),
        sa.Column("cancelled", sa.Boolean(), nullable=False),
        sa.Column("message", sa.String()),
        sa.Column("image_digest", sa.String()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("started_at", sa.DateTime()),
        sa.Column("finished_at", sa.DateTime()),
    )
    op.create_table(
        "image_waits",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("stage_id", sa.Integer(), sa.ForeignKey("stages.id"), nullable=False, index=True),
        sa.Column("image_name", sa.String(), nullable=False),
        sa.Column("host_name", sa.String(), sa.ForeignKey("hosts.name"), nullable=False),
        sa.Column("asked_at", sa.DateTime()),
        sa.Column("build_id", sa.Integer(), sa.ForeignKey("builds.id"), index=True),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("over", sa.Boolean(), nullable=False, index=True),
        sqlite_autoincrement=True,
    )
