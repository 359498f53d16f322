# SPDX-License-Identifier: Apache-2.0
"""OpenSSH, loading one of 50 private keys."""

import random

from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from boardyard_workers.experiments.enigma.segments import Trace
from boardyard_workers.experiments.enigma.workloads.workshop import Workshop, command, listed_twice

_KEYS = 50


def trace(workshop: Workshop) -> Trace:
    keygen = workshop.program("ssh-keygen")
    names = [f"server-{number:02}" for number in range(_KEYS)]
    for name in names:
        (workshop.folder / name).touch(0o600)
        (workshop.folder / name).write_bytes(_key(workshop.chooser))
    return listed_twice(workshop.trace(command(keygen, "-y", "-f", name) for name in names))


def _key(chooser: random.Random) -> bytes:
    """ssh-keygen takes no seed. These guard nothing."""
    curve = chooser.choice((None, ec.SECP256R1(), ec.SECP521R1()))
    key = (
        ec.derive_private_key(1 + chooser.getrandbits(curve.key_size - 1), curve)
        if curve
        else ed25519.Ed25519PrivateKey.from_private_bytes(chooser.randbytes(32))
    )
    return key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption())
