# SPDX-License-Identifier: Apache-2.0
"""What a list says of each recording, and the devices that people add."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("artifacts", sa.Column("contents", sa.JSON()))
    op.create_table(
        "devices",
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("device", sa.JSON(), nullable=False),
        sa.Column("importer_id", sa.Integer(), sa.ForeignKey("users.id"), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
    )
