# SPDX-License-Identifier: Apache-2.0
import pytest

from boardyard_lab.debian.mirror import mirror_address, network_settings
from boardyard_lab.errors import LabError

OTHERS = """\
deb http://vendor.invalid/linux/debian stable main
deb http://mirror.invalid/debian-security bookworm-security main
"""


@pytest.fixture
def system_apt(tmp_path, monkeypatch):
    """Stand in for /etc/apt. Nothing here makes apt use the network."""
    (tmp_path / "apt.conf.d").mkdir()
    (tmp_path / "config").write_text(f'Dir::Etc "{tmp_path}";\nDir::Cache "{tmp_path}";\n')
    monkeypatch.setenv("APT_CONFIG", str(tmp_path / "config"))
    monkeypatch.delenv("BOARDYARD_DEBIAN_MIRROR", raising=False)
    return tmp_path


@pytest.mark.parametrize(
    "address", ["http://mirror.invalid/debian", "mirror+file:/etc/apt/mirrors/debian.list"]
)
def test_debian_is_found_among_other_sources(system_apt, address):
    (system_apt / "sources.list").write_text(f"{OTHERS}deb {address} trixie main contrib\n")
    assert mirror_address() == address


def test_no_source_of_debian_names_the_setting(system_apt):
    (system_apt / "sources.list").write_text("deb http://mirror.invalid/ubuntu noble main\n")
    with pytest.raises(LabError, match="BOARDYARD_DEBIAN_MIRROR"):
        mirror_address()


def test_proxy_is_kept_but_hooks_and_lax_checks_are_not(system_apt):
    proxy = 'Acquire::http::Proxy "http://proxy.invalid:3142";'
    (system_apt / "apt.conf").write_text(
        f'{proxy}\nAPT::Update::Post-Invoke {{"true";}};\nAcquire::AllowInsecureRepositories "1";\n'
    )
    assert network_settings() == [proxy]
