# SPDX-License-Identifier: Apache-2.0
"""The peer: what a labgrid user would write to flash a board, boot it and run a command.

    bare_labgrid.py COORDINATOR PLACE IMAGE TFTP_FOLDER COMMAND

It imports nothing of Boardyard's, and prints when each step ended, on the monotonic clock.
"""

import json
import sys
import time
import zlib
from argparse import Namespace
from pathlib import Path

from labgrid import Target, target_factory
from labgrid.driver import (
    NetworkPowerDriver,
    SerialDriver,
    ShellDriver,
    TFTPProviderDriver,
    UBootDriver,
)
from labgrid.remote.client import start_session
from labgrid.resource import TFTPProvider

RAM = "50000000"

coordinator, place, image, tftp_folder, command = sys.argv[1:]
ended_s = {"imports": time.monotonic()}

arguments = Namespace(place=place, allow_unmatched=False, kick=False)
session = start_session(coordinator, extra={"args": arguments, "env": None})
session.loop.run_until_complete(session.acquire())

# The usual RemotePlace would do this too, but then naps for 0.1 s at every look at a resource.
target = Target(place)
for (name, _), entry in session.get_target_resources(session.get_place(place)).items():
    target_factory.make_resource(target, entry.cls, name, entry.args)
TFTPProvider(target, None, internal=tftp_folder, external="")
power = NetworkPowerDriver(target, None)
tftp = TFTPProviderDriver(target, None)
console = SerialDriver(target, None)
uboot = UBootDriver(
    target, None, prompt="\n=> ", boot_command="run bootcmd_virtio0", bootstring="Starting kernel"
)
shell = ShellDriver(target, None, prompt=r"root@\w+:\S+# ", login_prompt="login: ", username="root")

for driver in (power, tftp, console):
    target.activate(driver)
ended_s["console"] = time.monotonic()
power.on()  # not cycle(), which would rest for two seconds
target.activate(uboot)

content = Path(image).read_bytes()
sectors = len(content) // 512
uboot.run_check(
    "setenv ipaddr 10.0.2.15; setenv serverip 10.0.2.2; virtio dev 0; "
    f"tftpboot {RAM} {tftp.stage(image)} && virtio write {RAM} 0 {sectors:x}",
    timeout=120,
)
read_back = uboot.run_check(f"virtio read {RAM} 0 {sectors:x} && crc32 {RAM} {len(content):x}")
assert read_back[-1].endswith(f"{zlib.crc32(content):08x}"), read_back
ended_s["flash"] = time.monotonic()

uboot.boot()
uboot.await_boot()
target.activate(shell)
ended_s["boot"] = time.monotonic()
output = shell.run_check(command)

power.off()
session.loop.run_until_complete(session.release())
ended_s["release"] = time.monotonic()
print(json.dumps({"ended_s": ended_s, "output": output}))
session.loop.run_until_complete(session.stop())
session.loop.run_until_complete(session.close())
