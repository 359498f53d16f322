# SPDX-License-Identifier: Apache-2.0
"""The key and the recordings that go into images."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("builds", sa.Column("recordings", sa.JSON()))
    op.add_column("images", sa.Column("recordings", sa.JSON()))
    op.add_column("images", sa.Column("signing_key", sa.String()))
