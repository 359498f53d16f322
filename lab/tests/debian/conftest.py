# SPDX-License-Identifier: Apache-2.0
import hashlib
import subprocess
from email.utils import formatdate

import pytest

from boardyard_lab.debian import ToolSet, provide
from boardyard_lab.debian.mirror import host_architecture

SIGNER = ToolSet("signer", ("sqop",), {"sqop": '"$root/usr/bin/sqop"'})


class Mirror:
    """A small Debian archive in a folder, signed with a key of its own."""

    def __init__(self, folder, sqop):
        self.folder = folder
        self._sqop = sqop
        self._stanzas = {}
        self.keyring = self.new_key("archive")

    def new_key(self, name):
        key = self._run_sqop("generate-key", name)
        (self.folder / f"{name}.key").write_bytes(key)
        keyring = self.folder / f"{name}.gpg"
        keyring.write_bytes(self._run_sqop("extract-cert", "--no-armor", stdin=key))
        return keyring

    def add(self, name, files, *, links=(), depends="libc6"):
        tree = self.folder / "trees" / name
        control = (
            f"Package: {name}\nVersion: 1.0\nArchitecture: all\nDepends: {depends}\n"
            "Maintainer: none\nDescription: test\n"
        )
        for path, text in {"DEBIAN/control": control, **files}.items():
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            (tree / path).write_text(text)
            (tree / path).chmod(0o755)
        for path, target in links:
            (tree / path).symlink_to(target)
        (tree / "DEBIAN").chmod(0o755)
        deb = self.folder / f"{name}_1.0+b1.deb"
        subprocess.run(["dpkg-deb", "--build", tree, deb], check=True, capture_output=True)
        digest, size = summary(deb)
        self._stanzas[name] = f"{control}Filename: {deb.name}\nSize: {size}\nSHA256: {digest}\n"
        return deb

    def publish(self):
        architecture, suite = host_architecture(), self.folder / "dists/bookworm"
        listing = suite / f"main/binary-{architecture}/Packages"
        listing.parent.mkdir(parents=True, exist_ok=True)
        listing.write_text("\n".join(self._stanzas.values()))
        digest, size = summary(listing)
        release = (
            f"Codename: bookworm\nDate: {formatdate(usegmt=True)}\nComponents: main\n"
            f"Architectures: {architecture}\n"
            f"SHA256:\n {digest} {size} {listing.relative_to(suite)}\n"
        ).encode()
        (suite / "Release").write_bytes(release)
        signature = self._run_sqop("sign", self.folder / "archive.key", stdin=release)
        (suite / "Release.gpg").write_bytes(signature)

    def _run_sqop(self, *arguments, stdin=b""):
        return subprocess.check_output([self._sqop, *arguments], input=stdin)


def summary(path):
    return hashlib.sha256(path.read_bytes()).hexdigest(), path.stat().st_size


@pytest.fixture(scope="session")
def sqop():
    return provide(SIGNER).program("sqop")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BOARDYARD_CACHE", str(tmp_path / "my cache"))
    return tmp_path / "my cache"


@pytest.fixture
def mirror(sqop, cache, tmp_path, monkeypatch):
    (tmp_path / "mirror").mkdir()
    mirror = Mirror(tmp_path / "mirror", sqop)
    monkeypatch.setenv("BOARDYARD_DEBIAN_MIRROR", f"copy:{mirror.folder}")
    monkeypatch.setenv("BOARDYARD_DEBIAN_KEYRING", str(mirror.keyring))
    return mirror
