# SPDX-License-Identifier: Apache-2.0
"""Imported by the server that leases fork from, so that none waits for what libraries load late."""

import gc
from contextlib import suppress
from importlib import import_module

_NEEDED_BEFORE_POWER_ON = (
    "boardyard_workers.leases.process",
    "boardyard_workers.experiments.psbox",
    "boardyard_workers.experiments.shell",
    "boardyard_workers.experiments.sti.experiments",
    "encodings.idna",
    "grpc._channel",
    "httpcore",
    "labgrid.driver.power.rest",
    "serial.urlhandler.protocol_rfc2217",
)

for name in _NEEDED_BEFORE_POWER_ON:
    with suppress(ImportError):  # whoever needs it will say so
        import_module(name)
gc.freeze()  # or a lease's first collection would copy every page that it shares with the server
