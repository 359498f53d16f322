# SPDX-License-Identifier: Apache-2.0
"""`make stored-fixture` keeps what this version stores, for every later one to open."""

import io
import json
import shutil
import socket
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import httpx
from e2e.compatibility.stored.answers import BOARDYARD, api_of, environment
from e2e.compatibility.stored.filling import fill
from e2e.compatibility.stored.privacy import findings
from e2e.compatibility.stored.questions import ask_everything
from e2e.harness.lab import Lab

import boardyard
from boardyard.supervision.ports import LOOPBACK

RELEASES = Path(__file__).with_name("released")
MAX_BYTES = 1_500_000
# The rest is the key, a lab host's own state, logs, and InfluxDB's files.
_KEPT = ("boardyard.sqlite*", "blobs", "streams")
# The virtual meter's megabytes a second would not fit, so sigrok's simulator meters the board.
_INVENTORY = """
boards:
  - name: virt-1
    kind: virt
    virtual: {}
    meter:
      type: sigrok
      driver: demo
      rate_hz: 500
      latency_ms: 2000
      rails:
        board: {current: {input: A0, shunt_ohms: 100, offset: 0.5}, supply_v: 5}
"""


def make(scratch: Path) -> bytes:
    kept = scratch / "kept"
    (kept / "data").mkdir(parents=True)
    with _lab(scratch) as lab:
        account = fill(lab, scratch, kept / "bundle.zip")
        [stock] = [image for image in lab.get("/images") if image["name"] == "stock"]
    (lab.home / "signing-key.pem").unlink()
    for part in stock["parts"].values():
        next(lab.home.glob(f"blobs/**/{part['sha256']}")).unlink()
    backup = [*BOARDYARD, "backup", str(kept / "backup.tar")]
    subprocess.run(backup, env=environment(lab.home), check=True)
    for path in [path for pattern in _KEPT for path in lab.home.glob(pattern)]:
        path.rename(kept / "data" / path.name)

    with api_of(shutil.copytree(kept / "data", scratch / "copy"), account["token"]) as api:
        answers = ask_everything(api)
    bundle = boardyard.open_bundle(kept / "bundle.zip")
    expected = {
        "account": account,
        "blobs": sorted(path.name for path in kept.glob("data/blobs/*/*") if path.is_file()),
        "answers": answers,
        "bundle": {name: bundle[name].answer.model_dump(mode="json") for name in bundle},
    }
    (kept / "expected.json").write_text(json.dumps(expected, indent=1))
    return _pack(kept)


@contextmanager
def _lab(scratch: Path) -> Iterator[Lab]:
    home, inventory = scratch / "data", scratch / "inventory.yaml"
    inventory.write_text(_INVENTORY)
    settings = {"BOARDYARD_INVENTORY": str(inventory), "PYTHONPATH": _offer_experiment(scratch)}
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    command, env = [*BOARDYARD, "up", f"--port={port}"], environment(home) | settings
    with (
        subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as up,
        httpx.Client(timeout=60, trust_env=False) as http,
    ):
        try:
            if not any("http://" in line for line in up.stdout or ()):
                raise RuntimeError("The lab did not start.")
            yield Lab(home, up.pid, http)
        finally:
            up.terminate()
            up.communicate()


def _offer_experiment(scratch: Path) -> str:
    """Returns a PYTHONPATH on which it counts as installed."""
    (info := scratch / "site/keepsake-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: keepsake\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[boardyard.experiments]\nkeepsake = keepsake:Keepsake")
    shutil.copy(Path(__file__).with_name("keepsake.py"), info.parent)
    return ":".join([str(info.parent), *filter(None, sys.path)])


def _pack(folder: Path) -> bytes:
    def unowned(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
        return entry

    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz", preset=6) as archive:
        for path in sorted(folder.iterdir()):
            archive.add(path, path.name, filter=unowned)
    return packed.getvalue()


def main() -> None:
    fixture = RELEASES / f"{version('boardyard')}.tar.xz"
    if fixture.exists():
        sys.exit(f"{fixture.name} exists, and is never replaced. Raise the version first.")
    with tempfile.TemporaryDirectory() as scratch:
        packed = make(Path(scratch))
    faults = list(findings(fixture.name, packed, socket.gethostname(), scratch, str(Path.cwd())))
    if len(packed) > MAX_BYTES:
        faults.append(f"It takes {len(packed)} bytes, and may take {MAX_BYTES}.")
    if faults:
        sys.exit("\n".join([*faults, "Nothing was written."]))
    fixture.write_bytes(packed)


if __name__ == "__main__":
    main()
