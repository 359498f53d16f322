# SPDX-License-Identifier: Apache-2.0
"""A cloud and a client, and the recordings that they make together."""

import hashlib
import re
import shlex
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from boardyard_schemas.base import Origin
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_workers.experiments import CheckFailedError, Model
from boardyard_workers.experiments.codry import placeholders
from boardyard_workers.experiments.codry.assembling import Assembled, assemble
from boardyard_workers.experiments.codry.link import CONDITIONS, Fault, LinkName, Traffic, carry
from boardyard_workers.experiments.gpurip.networks import Network
from boardyard_workers.experiments.shell_access import Shell

Variant = Literal["naive", "metastate", "deferral", "speculation"]

_SHADERS = "/run/codry-shaders"
# ncnn pads arrays with whatever malloc gave it, which must not differ from run to run.
_ZEROED_HEAP = "GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=255"
_STACK = ("env", _ZEROED_HEAP, "python3.13", "-B", "-S", "-s", "/usr/lib/codry/dry_run.py")
_OF_THE_LINK = re.compile("^The link |has been altered|is no hello|has no credential")
_AWAIT_THE_END = """
for _ in $(seq 1500); do [ -s status ] && break; usleep 10000; done
cat status || echo -1; grep -v ' V3D ' said | tail -n 3
"""


class End(Shell, Protocol):
    def attach(self, command: str) -> socket.socket: ...


class Report(Model):
    """DriverShim's. firmware/codry/cloud has each count's meaning."""

    elapsed_us: int
    accesses: int
    jobs: int
    round_trips: int
    commits: int
    speculated: int
    sync_bytes: int
    injected: int
    mispredictions: int
    replayed: int


class Ending(NamedTuple):
    status: int
    """-1 if it had to be killed."""
    said: str


@dataclass(frozen=True)
class Attempt:
    traffic: Traffic
    cloud: Ending
    client: Ending
    left_a_log: bool

    @property
    def has_ended_cleanly(self) -> bool:
        """By themselves, and blaming the link. The client may have been done by then."""
        ends = [self.cloud, self.client] if self.client.status else [self.cloud]
        blame_the_link = all(end.status == 1 and _OF_THE_LINK.search(end.said) for end in ends)
        return blame_the_link and not self.left_a_log


@dataclass(frozen=True)
class Recorded:
    traffic: Traffic
    report: Report
    assembled: Assembled


class Pair:
    def __init__(
        self,
        cloud: End,
        client: End,
        network: Network,
        scratch: Path,
        origin: Origin,
        sign: Callable[[Path], Path],
    ) -> None:
        """The cloud gets the network's layers, placeholders, and a key that `sign` vouches for."""
        self._cloud, self._client, self._network = cloud, client, network
        self._scratch, self._origin = scratch, origin
        key = X25519PrivateKey.generate()
        credential = RecordingBuilder("cloud-credential", "log", None, origin)
        credential.draft.describe("codry_cloud", key.public_key().public_bytes_raw().hex())
        files = {
            "key": key.private_bytes_raw(),
            "credential": sign(credential.save(scratch / "cloud-credential.rec")).read_bytes(),
            "network.param": (layers := network.whole().param.encode()),
            "network.bin": placeholders.for_weights(network).tobytes(),
            "inputs": placeholders.for_input(network).tobytes(),
        }
        for name, content in files.items():
            (local := scratch / f"for-{name}").write_bytes(content)
            cloud.put(local, name)
            local.unlink()
        self._compiled = f"{_SHADERS}/{hashlib.sha256(layers).hexdigest()}"
        self.patience_s = 180
        """For a silent link. The cloud is silent too while it compiles shaders."""
        self.client_key = client.execute("codry identify").stdout.strip()
        cloud.execute("modprobe codry")

    def warm_up(self) -> None:
        """Once in a boot, so that no recording's time is mostly that of compiling shaders."""
        if not self._cloud.execute(f"ls {self._compiled} 2>/dev/null || true").stdout:
            self.record("speculation", "direct")
            self._cloud.execute(f"touch {self._compiled}")

    def forget_history(self) -> None:
        self._cloud.execute("rm -f history")

    def record(self, variant: Variant, link: LinkName, mispredict: Sequence[int] = ()) -> Recorded:
        """`mispredict` has the speculated commits, counted from 0, that get a wrong value."""
        attempt = self.try_to_record(variant, link, mispredict)
        if attempt.cloud.status or attempt.client.status:
            raise CheckFailedError(
                f"The recording failed. The cloud: {attempt.cloud.said} "
                f"The client: {attempt.client.said}"
            )
        report, log, outputs = (
            self._cloud.get(name).read_bytes() for name in ("report", "log", "outputs")
        )
        assembled = assemble(self._network, log, outputs, self._origin)
        return Recorded(attempt.traffic, Report.model_validate_json(report), assembled)

    def try_to_record(
        self,
        variant: Variant,
        link: LinkName,
        mispredict: Sequence[int] = (),
        fault: Fault | None = None,
    ) -> Attempt:
        words = ["env", f"MESA_SHADER_CACHE_DIR={_SHADERS}", "codry", "cloud"]
        words += [f"--{name}={name}" for name in ("key", "credential", "log", "report", "history")]
        words += [f"--client={self.client_key}", f"--variant={variant}"]
        words += [f"--patience-s={self.patience_s}"]
        words += [f"--mispredict={number}" for number in mispredict]
        words += ["--", *_STACK, ",".join(map(str, self._network.input_shape))]
        with (
            _started(self._client, f"codry carry {self.patience_s}") as client,
            _started(self._cloud, shlex.join(words)) as cloud,
        ):
            traffic = carry(cloud, client, CONDITIONS[link], fault)
        endings = _ending_of(self._cloud), _ending_of(self._client)
        left = self._cloud.execute("ls log 2>/dev/null || true").stdout
        return Attempt(traffic, *endings, left_a_log=bool(left))


def _started(end: End, command: str) -> socket.socket:
    end.execute("rm -f status said log")
    return end.attach(f"{command} 2>said; echo $? >status")


def _ending_of(end: End) -> Ending:
    status, _, said = end.execute(_AWAIT_THE_END).stdout.partition("\n")
    words = " ".join(said.replace("codry: ", "").split())
    return Ending(int(status), words or ("Done." if status == "0" else "It ended without a word."))
