# SPDX-License-Identifier: Apache-2.0
import sys
from functools import partial

import pytest

from boardyard.main import main


@pytest.fixture
def command_group(tmp_path, monkeypatch, capsys):
    """Runs a group's commands in this process and tmp_path. Each gives status, stdout, stderr."""
    monkeypatch.chdir(tmp_path)

    def run(group, line, *more):
        monkeypatch.setattr(sys, "argv", ["boardyard", group, *line.split(), *more])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return lambda group: partial(run, group)
