# SPDX-License-Identifier: Apache-2.0
import hashlib
import json
import struct
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_schemas.manifests import layout
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings import signing

DEVICE = "09" + "00" * 31
MAKE = f"make --root root --device-key {DEVICE} --sign-with lab.pem --key-file key --out out"


def program(interpreter=b""):
    """The least arm64 ELF file, which may name a loader."""
    header = b"\x7fELF\2\1\1".ljust(16, b"\0")
    header += struct.pack(
        "<HHIQQQIHHHHHH", 3, 183, 1, 0, 64, 0, 0, 64, 56, bool(interpreter), 64, 0, 0
    )
    segment = struct.pack("<IIQQQQQQ", 3, 4, 120, 0, 0, len(interpreter) + 1, 0, 1)
    return (header + segment + interpreter).ljust(5000, b"\0")


@pytest.fixture
def manifest(command_group, tmp_path):
    (tmp_path / "root/usr/bin").mkdir(parents=True)
    (tmp_path / "root/usr/lib").mkdir()
    (tmp_path / "root/usr/bin/tool").write_bytes(program(b"/lib/loader.so"))
    (tmp_path / "root/usr/lib/loader.so").write_bytes(program())
    (tmp_path / "root/usr/bin/script").write_text("#!/bin/sh\n")
    for link, target in (
        ("lib", "/usr/lib"),
        ("usr/bin/alias", "/usr/bin/tool"),
        ("usr/bin/loop", "loop"),
    ):
        (tmp_path / "root" / link).symlink_to(target)
    signing.save_key(signing.new_key(), tmp_path / "lab.pem")
    return command_group("manifest")


def test_a_manifest_has_the_program_its_links_and_its_loader(manifest):
    status, made, _ = manifest(
        f"{MAKE} tool --protect /var//secrets/ --data /usr/bin/script --json"
    )
    assert (status, manifest("show out --json")[1]) == (0, made)
    assert json.loads(made) == {
        "files": 3,
        "bytes": 10_010,
        "program": ["tool", "alias"],
        "library": ["loader.so"],
        "data": ["/usr/bin/script"],
        "protected": ["/var/secrets"],
        "encrypts_memory": True,
        "only": [],
    }
    content = Path("out").read_bytes()
    signing.load_key(Path("lab.pem")).public_key().verify(content[-64:], content[:-64])
    assert hashlib.blake2b(bytes(4096), digest_size=32).digest() in content
    assert bytes.fromhex(Path("key").read_text()) not in content
    assert Path("key").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("missing", "has no file missing"),
        ("loop", "has no file loop"),
        ("script", "no arm64 ELF"),
        ("tool --protect secrets", "no absolute path"),
        ("tool --only tool", "no command"),
        ("tool --device-key 12", "64 hexadecimal"),
        (f"tool --device-key {'00' * 32}", "no board's key"),
        ("tool --out key", "the key file too"),
        ("tool --out lab.pem --force", "being read"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(manifest, words, says):
    status, _, said = manifest(f"{MAKE} {words}")
    assert (status, says in " ".join(said.split()), Path("out").exists()) == (2, True, False)


@given(st.integers(0, 400), st.binary(max_size=4))
def test_a_damaged_manifest_is_read_or_refused(at, damage):
    names = (layout.Name(layout.Kind.PROGRAM, "tool"), layout.Name(layout.Kind.PROTECTED, "/a"))
    whole = layout.Manifest((layout.File.of(program()),), names, arguments=("/", "/tool"))
    data = whole.unsigned(bytes.fromhex(DEVICE), bytes(32))
    assert layout.read_unsigned(data) == whole
    try:
        found = layout.read_unsigned(data[:at] + damage + data[at + 2 :])
    except BadInputError:
        return
    assert all(len(file.hashes) == 32 * -(-file.size // 4096) for file in found.files)
