# SPDX-License-Identifier: Apache-2.0
"""A strategy as a labgrid user would write it, with no word of Boardyard."""

from pathlib import Path

import attr
from labgrid import target_factory
from labgrid.strategy import Strategy, never_retry


@target_factory.reg_driver
@attr.s(eq=False)
class OwnStrategy(Strategy):
    bindings = {  # noqa: RUF012
        "power": "PowerProtocol",
        "console": "ConsoleProtocol",
        "uboot": "UBootDriver",
        "shell": "ShellDriver",
        "tftp": "TFTPProviderDriver",
    }

    @never_retry
    def transition(self, status):
        self.target.deactivate(self.console)
        self.target.activate(self.power)
        self.power.off()
        if status == "off":
            return
        self.target.activate(self.console)
        self.power.on()
        self.target.activate(self.uboot)
        if status == "written":
            self._write(Path(self.target.env.config.get_image_path("disk")))
        elif status == "linux":
            self.uboot.boot()
            self.uboot.await_boot()
            self.target.activate(self.shell)

    def _write(self, image):
        self.target.activate(self.tftp)
        for command in (
            "setenv ipaddr 10.0.2.15; setenv serverip 10.0.2.2",
            f"tftpboot 50000000 {self.tftp.stage(str(image))}",
            f"virtio write 50000000 0 {image.stat().st_size // 512:x}",
        ):
            self.uboot.run_check(command, timeout=200)
