# SPDX-License-Identifier: Apache-2.0
"""Classes for the tests' environment files."""

import shlex
import time
from pathlib import Path

import attr
from labgrid import target_factory
from labgrid.resource.common import ResourceManager
from labgrid.resource.udev import USBSDMuxDevice
from labgrid.strategy import Strategy, never_retry

# Rewrites commands, as a file has no entry in sysfs, may not take O_DIRECT, and can be cut short.
AS_CARD = r"""eval "$(echo "$*" | sed -E 's/ [io]flag=direct//; s/conv=/conv=notrunc,/
    s,^cat /sys/class/block/.*,echo $(($(stat -Lc %s "$0") / 512)),')" """


@target_factory.reg_resource
@attr.s(eq=False)
class FileAsCard(USBSDMuxDevice):
    manager_cls = ResourceManager

    def poll(self):
        pass

    def wrap_command(self, command):
        return [*self.command_prefix, shlex.join(command)]

    @property
    def command_prefix(self):
        return ["sh", "-c", AS_CARD, self.path]


@target_factory.reg_driver
@attr.s(eq=False)
class StuckStrategy(Strategy):
    """Switches on, and then retries for ever."""

    bindings = {"power": "PowerProtocol"}  # noqa: RUF012

    @never_retry
    def transition(self, status):
        self.target.activate(self.power)
        self.power.on()
        while status == "shell":
            try:
                time.sleep(1000)
            except Exception:
                continue
        if status == "flashed":
            raise RuntimeError(
                f"no room for {Path(self.target.env.config.get_image_path('x')).name}"
            )
