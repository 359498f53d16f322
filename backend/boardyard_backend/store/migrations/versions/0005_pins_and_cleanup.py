# SPDX-License-Identifier: Apache-2.0
"""Pins, the standing clean-up policy, and the record of removed artifacts."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "pins",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("campaign_id", sa.Integer(), sa.ForeignKey("campaigns.id"), unique=True),
        sa.Column("trace_id", sa.Integer(), sa.ForeignKey("artifacts.id"), unique=True),
        sa.Column("image_id", sa.String(), unique=True),
        sa.Column("user_id", sa.Integer(), sa.ForeignKey("users.id"), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "cleanup_policies",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("rules", sa.JSON(), nullable=False),
        sa.Column("last_removed_at", sa.DateTime()),
        sa.Column("last_freed_bytes", sa.BigInteger()),
    )
    op.create_table(
        "removed_artifacts",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("campaign_id", sa.Integer(), sa.ForeignKey("campaigns.id"), index=True),
        sa.Column("attempt_id", sa.Integer(), sa.ForeignKey("attempts.id"), index=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("sha256", sa.String(), nullable=False),
        sa.Column("removed_at", sa.DateTime(), nullable=False),
    )
