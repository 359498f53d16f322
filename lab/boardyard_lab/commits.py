# SPDX-License-Identifier: Apache-2.0
"""The git commit that a campaign file, or a folder of sources, belongs to."""

import os
import subprocess
from pathlib import Path

_DIGITS = 12
_LIMIT_S = 30


def commit_of(file: Path) -> str | None:
    """It ends in -dirty if tracked files have changed, or if the commit does not hold all of this.

    None without git, a repository or a commit, and for what git is told to ignore, such as
    a shipped campaign in a virtual environment inside someone's repository.
    """
    file = file.resolve()
    folder, name = (file, ".") if file.is_dir() else (file.parent, file.name)
    head = _git(folder, "rev-parse", "--verify", "HEAD")
    if head is None or _git(folder, "check-ignore", "--", str(file)):
        return None
    changes = _git(folder, "status", "--porcelain", "--untracked-files=no")
    untracked = _git(folder, "ls-files", "--others", "--exclude-standard", f":(literal){name}")
    return head[:_DIGITS] + ("" if changes == untracked == "" else "-dirty")


def _git(folder: Path, *arguments: str) -> str | None:
    """What it prints, or None if it fails."""
    # In a hook, these name the repository that the hook belongs to.
    elsewhere = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in elsewhere}
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *arguments],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_LIMIT_S,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace").strip()
