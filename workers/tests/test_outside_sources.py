# SPDX-License-Identifier: Apache-2.0
from boardyard_workers.outside_sources import OutsideSources


def test_a_new_module_is_a_change_and_bytecode_is_not(tmp_path, monkeypatch):
    (package := tmp_path / "someones_package").mkdir()
    (package / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    sources = OutsideSources(tmp_path / "state")
    sources.note(["someones_package.study", "not_installed", "boardyard_workers.experiments.shell"])
    (package / "__pycache__").mkdir()
    (package / "__pycache__/__init__.pyc").touch()
    assert not sources.have_changed()
    (package / "helper.py").touch()
    assert sources.have_changed()
    sources.forget()
    assert not sources.have_changed()
