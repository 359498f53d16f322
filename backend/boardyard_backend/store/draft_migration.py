# SPDX-License-Identifier: Apache-2.0
"""Drafts the migration from the last one to today's tables.

python -m boardyard_backend.store.draft_migration 0002 "Add schedules"
"""

import sys

from alembic import command

from boardyard_backend.store.database import Database, alembic_config

if __name__ == "__main__":
    revision, message = sys.argv[1:]
    database = Database("sqlite://", on_commit=lambda changes: None)
    database.migrate()
    with database.engine.begin() as connection:
        command.revision(alembic_config(connection), message, autogenerate=True, rev_id=revision)
