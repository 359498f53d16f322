# SPDX-License-Identifier: Apache-2.0
"""docker-compose.yml as Compose itself reads it."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from boardyard_lab.debian import COMPOSE, provide


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def compose(checkout):
    """Runs `docker-compose config` with a file in place of .env, and settings on top of it."""

    def compose(env_file, **settings):
        command = [provide(COMPOSE).program("docker-compose"), "--env-file", env_file, "config"]
        env = {"PATH": os.defpath, "HOME": os.devnull, **settings}
        done = subprocess.run(
            [*command, "--format=json"], cwd=checkout, env=env, capture_output=True, text=True
        )
        if done.returncode:
            raise ValueError(done.stderr)
        assert done.stderr == ""
        return json.loads(done.stdout)

    return compose


@pytest.fixture(scope="session")
def server_env(checkout, tmp_path_factory):
    """A server's .env, made as the guide says."""
    file = tmp_path_factory.mktemp("settings") / ".env"
    subprocess.run([checkout / "deploy/make-env", file], check=True, capture_output=True)
    return file
