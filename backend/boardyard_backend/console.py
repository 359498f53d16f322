# SPDX-License-Identifier: Apache-2.0
"""Serves the built console."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'"
)


def console_folder() -> Path:
    """Beside this file in a wheel; where Vite writes it in a checkout."""
    packaged = Path(__file__).with_name("console_files")
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "frontend" / "dist"


class ConsoleFiles(StaticFiles):
    """Every view is a URL, so any path that is not a file or the API gets the page."""

    def __init__(self) -> None:
        super().__init__(directory=console_folder(), check_dir=False)

    async def check_config(self) -> None:
        """The API is of use even before the console is built."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        top = path.partition("/")[0]
        if top == "api":
            raise HTTPException(404, "There is no such route.")
        if not (console_folder() / "index.html").is_file():
            fix = "In a checkout, run 'make setup'. Otherwise install Boardyard again."
            raise HTTPException(404, f"The console has not been built. {fix}")
        if top == "assets":  # their names hold their hashes
            response = await super().get_response(path, scope)
            response.headers["Cache-Control"] = "max-age=31536000, immutable"
            return response
        response = await super().get_response("index.html", scope)
        response.headers.update({"Cache-Control": "no-cache", "Content-Security-Policy": _POLICY})
        return response
