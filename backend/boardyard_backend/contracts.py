# SPDX-License-Identifier: Apache-2.0
"""The documents that clients are generated from. `python -m boardyard_backend.contracts DIR`."""

import json
import sys
from pathlib import Path

from boardyard_backend.app import create_app
from boardyard_backend.settings import Settings
from boardyard_schemas.campaigns.spec import CampaignSpec


def contracts() -> dict[str, str]:
    documents = {
        "openapi.json": create_app(Settings()).openapi(),
        "campaign.schema.json": CampaignSpec.model_json_schema(),
    }
    return {name: json.dumps(document, indent=2) + "\n" for name, document in documents.items()}


if __name__ == "__main__":
    for name, text in contracts().items():
        Path(sys.argv[1], name).write_text(text)
