# SPDX-License-Identifier: Apache-2.0
"""Whether each of the board's devices works, judged from outside it wherever that can be."""

import hashlib
from random import Random

from boardyard_lab.errors import ImageError
from boardyard_workers.experiments import BootedBoard

_MEDIA = {"sd": "/dev/mmcblk0", "usb": "/dev/sda"}
_BLOCK = 4096
_BLOCKS = 1 << 16
_RTC = "/sys/class/rtc/rtc0"
_RTC_INTERRUPTS = "$(grep pl031 /proc/interrupts)"
_RING_THE_RTC = f"""\
before="{_RTC_INTERRUPTS}"
for attempt in 1 2 3; do
    echo 0 >{_RTC}/wakealarm && echo +1 >{_RTC}/wakealarm
    for i in $(seq 40); do [ "$before" = "{_RTC_INTERRUPTS}" ] || exit 0; usleep 50000; done
done
exit 1"""
_READ_THE_DISK = "dd if=/dev/vda bs=512 count=1 iflag=direct status=none | od -An -tx1 -j510"
_AWAIT_THE_MEDIA = f"""\
for i in $(seq 300); do [ -b {" -a -b ".join(_MEDIA.values())} ] && exit; usleep 100000; done
exit 1"""


class Devices:
    """The network is how all of this is asked."""

    def __init__(self, board: BootedBoard, random: Random) -> None:
        self._board = board
        self._random = random
        board.execute(_AWAIT_THE_MEDIA)

    def broken(self) -> list[str]:
        works = {
            **{name: self._copies_a_block(name) for name in _MEDIA},
            "rtc": self._board.execute(_RING_THE_RTC, check=False).status == 0,
            "uart": self._answers_on_the_console(),
            "disk": self._board.execute(_READ_THE_DISK).stdout.split() == ["55", "aa"],
        }
        return [name for name, does in works.items() if not does]

    def _copies_a_block(self, name: str) -> bool:
        medium, node = self._board.medium(name), _MEDIA[name]
        source, target = self._random.sample(range(_BLOCKS), 2)
        medium.write(source * _BLOCK, block := self._random.randbytes(_BLOCK))
        options = f"bs={_BLOCK} count=1 iflag=direct oflag=direct conv=notrunc status=none"
        copy = f"dd if={node} of={node} skip={source} seek={target} {options}"
        status = self._board.execute(copy, check=False).status
        return status == 0 and medium.read(target * _BLOCK, _BLOCK) == block

    def _answers_on_the_console(self) -> bool:
        word = self._random.randbytes(4).hex()
        try:
            answer = self._board.execute_on_console(f"printf {word} | sha256sum").stdout
        except ImageError:
            return False
        return hashlib.sha256(word.encode()).hexdigest() in answer
