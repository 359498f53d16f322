# SPDX-License-Identifier: Apache-2.0
"""Imported by the server that leases fork from, so that none waits for what libraries load late."""

import gc
from contextlib import suppress
from importlib import import_module
from importlib.metadata import entry_points

from boardyard_workers.catalog import ENTRY_POINT_GROUP

_NEEDED_BEFORE_POWER_ON = (
    "boardyard_workers.leases.process",
    "encodings.idna",
    "grpc._channel",
    "httpcore",
    "labgrid.driver.power.rest",
    "serial.urlhandler.protocol_rfc2217",
)
# A lease loads every experiment. Only ours come early: another package's may not survive a fork.
_OWN_EXPERIMENTS = [
    entry.module
    for entry in entry_points(group=ENTRY_POINT_GROUP)
    if entry.module.startswith("boardyard_workers.")
]

for name in (*_NEEDED_BEFORE_POWER_ON, *_OWN_EXPERIMENTS):
    with suppress(ImportError):  # whoever needs it will say so
        import_module(name)
gc.freeze()  # or a lease's first collection would copy every page that it shares with the server
