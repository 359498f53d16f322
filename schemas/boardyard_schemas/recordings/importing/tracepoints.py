# SPDX-License-Identifier: Apache-2.0
"""What ftrace's lines say: GPURip's v3d events, driverlets' MMC accesses, and Linux's rwmmio."""

import re
from collections.abc import Callable

import pyarrow as pa

from boardyard_schemas.recordings.importing.lines import Texts, choose, cut, joined, matches, starts
from boardyard_schemas.recordings.importing.log import Cue, GarbledError, Log, Meaning, Window
from boardyard_schemas.recordings.layout import PAGE_BYTES, Flag, Kind

ECHOED = {"rwmmio_read": "rwmmio_post_read", "rwmmio_post_write": "rwmmio_write"}
"""rwmmio has two events for each access. The first of each pair here adds nothing to the second."""

_HEX = r"0x([0-9a-fA-F]{1,8})"
_V3D_PLACE = r"group=(~?)(\w{1,32})"
_V3D_ACCESS = re.compile(rf"{_V3D_PLACE} rw=([rw]) offset={_HEX} val= core=(-1|\d)")
_V3D_WAIT = re.compile(rf"{_V3D_PLACE} offset={_HEX} mask={_HEX} expected={_HEX} core=(-1|\d)")
_V3D_MAP = re.compile(rf"start_page={_HEX} num_pages={_HEX} is_map=([01])")
_V3D_DUMP = re.compile(rf"start_page={_HEX} num_pages={_HEX} tag=(\S*)")
_V3D_CORE_STRIDE = 0x4000
_UNMAPPED_BLOCK_BYTES = 1 << 16
_MMC_VALUE = r": (read|write):\w+:[0-9a-fA-F]{8}$"
_MMC_ACCESS = re.compile(r"(read|write):(\w+):")
_LIKE_MMC_ACCESS = re.compile(
    r"(read|write)(:|.?SD).*|(?=\S*:SD[A-Z])\S*|[^\s:]*:\S*:|r|re|rea|read|w|wr|wri|write?"
)
_MMC_START = re.compile(
    r"(\w+): start .*?cmd_opcode=(\d+) cmd_arg=(0x\w+) .*? blocks=(\d+) block_size=(\d+) .*"
)
_MMC_DONE = re.compile(r"(\w+): end .*?cmd_opcode=(\d+) cmd_err=(-?\d+) .*? data_err=(-?\d+).*")
_SYMBOL = r"([^\s/]+)(?:/0x\w+)?(?: \[[\w-]+\])?"
_RWMMIO = re.compile(
    rf"(?:{_SYMBOL} -> )?{_SYMBOL} width=(8|16|32|64) val= addr=0x([0-9a-fA-F]{{1,16}})"
)
_FUNCTION_CALL = re.compile(
    r"[\w.$+/]+( \[[\w-]+\])? <- ?\S+( \[[\w-]+\])?|<(user )?stack trace>"
    r"|sys_\w+(\(.*\)| -> 0x\w+)"
)
_ANOTHER_LINE = re.compile(r"\[\d{3}\] +(\S{4,7} +)?\d+\.\d{6}: ")
_FIELDS_OF_OURS = re.compile(
    r" (rw=[rw] offset=0x|width=\d+ val=\w* addr=0x|mask=\w+ expected=\w+ core="
    r"|num_pages=0x\w+ (is_map|tag)=)"
)
_EVENT = re.compile(r"(?:(?:bprint|print|bputs): +)?([\w.$]+):(?: +(.*))?", re.ASCII)
_MAX_PAYLOAD = 2000


def split(payloads: Texts) -> tuple[Texts, Texts]:
    """Each line without the value of its access, and that value."""
    shapes, values = payloads, pa.repeat("", len(payloads))
    if (named := starts(payloads, "v3d_access_reg:", "rwmmio_")).any():
        before, after = cut(payloads, " val=")
        value, rest = cut(after, " ")
        shapes = choose(named, joined(before, " val= ", rest), shapes)
        values = choose(named, value, values)
    if not named.all() and (trailing := matches(payloads, _MMC_VALUE)).any():
        before, after = cut(payloads, ":", last=True)
        shapes = choose(trailing, joined(before, ":"), shapes)
        values = choose(trailing, after, values)
    return shapes, values


def may_be_whole(line: str) -> bool:
    """A kernel's addresses have 16 digits, so that fewer show where an rwmmio line was cut."""
    return ": rwmmio_" not in line or bool(re.search(r" addr=0x\w{16}$", line))


def _groups(pattern: re.Pattern[str], text: str, form: str) -> tuple[str, ...]:
    if match := pattern.fullmatch(text):
        return match.groups("")
    raise GarbledError(f"does not have the fields {form}")


class Payloads:
    def __init__(self, log: Log) -> None:
        self._log = log
        self.met: set[str] = set()
        """The events that were read."""
        self._readers: dict[str, Callable[[str], Meaning]] = {
            "v3d_access_reg": self._v3d_access,
            "v3d_wait_for_reg": self._v3d_wait,
            "v3d_map_gpu_region": self._v3d_map,
            "v3d_dump_gpu_region": self._v3d_dump,
            "mmc_request_start": self._mmc_start,
            "mmc_request_done": self._mmc_done,
            "rwmmio_write": lambda text: self._rwmmio(Kind.WRITE, text),
            "rwmmio_post_read": lambda text: self._rwmmio(Kind.READ, text),
            "irq_handler_entry": lambda _: Meaning(cue=Cue.HANDLER_EDGE),
            "irq_handler_exit": lambda _: Meaning(cue=Cue.HANDLER_EDGE),
            "tracing_mark_write": self._users_mark,
        }

    def meaning(self, payload: str) -> Meaning:
        payload = payload[:_MAX_PAYLOAD]
        if not (match := _EVENT.fullmatch(payload)):
            if _FUNCTION_CALL.fullmatch(payload):
                return Meaning()
            raise GarbledError("is neither EVENT: FIELDS nor FUNCTION <-CALLER")
        event, text = match.groups("")
        if "] " in text and _ANOTHER_LINE.search(text):
            raise GarbledError("runs on into another line")
        if event in self._readers:
            self.met.add(event)
            return self._readers[event](text)
        if _LIKE_MMC_ACCESS.fullmatch(text):
            return self._mmc_access(event, text)
        if _FIELDS_OF_OURS.search(text):
            raise GarbledError("has the fields of a v3d or rwmmio event, but not its name")
        return self._log.mark(f"{event}: {text}") if event.startswith("v3d_") else Meaning()

    def _found(self, log_format: str) -> None:
        self._log.format = self._log.format or log_format

    def _users_mark(self, text: str) -> Meaning:
        word, _, label = text.partition(" ")
        cue = {"start": Cue.PHASE_START, "end": Cue.PHASE_END}.get(word, Cue.NONE)
        return self._log.mark(text, cue, label, subject=label)

    def _v3d_bank(self, group: str, core: str, offset: int) -> int:
        block = self._log.catalog.require("v3d").block(group)
        size = block.size if block else _UNMAPPED_BLOCK_BYTES
        if offset + 4 > size:
            raise GarbledError(f"has an offset past the {size:#x} bytes of {group}")
        base = block.base + max(int(core), 0) * _V3D_CORE_STRIDE if block and block.base else 0
        return self._log.bank(Window(group, "v3d", size, base))

    def _v3d_access(self, text: str) -> Meaning:
        skipped, group, way, offset, core = _groups(_V3D_ACCESS, text, "group rw offset val core")
        self._found("v3d-ftrace")
        kind = Kind.READ if way == "r" else Kind.WRITE
        bank = self._v3d_bank(group, core, int(offset, 16))
        return Meaning(kind, bank, int(offset, 16), 4, flags=Flag.NOT_REPLAYED if skipped else 0)

    def _v3d_wait(self, text: str) -> Meaning:
        _, _, *numbers, _ = _groups(_V3D_WAIT, text, "group offset mask expected core")
        offset, mask, expected = (int(number, 16) for number in numbers)
        mark = self._log.mark(f"v3d_wait_for_reg: {text}", Cue.WAIT_FOR)
        return mark._replace(address=offset, extent=mask, value=expected)

    def _v3d_map(self, text: str) -> Meaning:
        first, pages, is_map = _groups(_V3D_MAP, text, "start_page num_pages is_map")
        kind = Kind.MAP if is_map == "1" else Kind.UNMAP
        address, size = int(first, 16) * PAGE_BYTES, int(pages, 16) * PAGE_BYTES
        return Meaning(kind, address=address, extent=size)

    def _v3d_dump(self, text: str) -> Meaning:
        first, pages, tag = _groups(_V3D_DUMP, text, "start_page num_pages tag")
        address, size = int(first, 16) * PAGE_BYTES, int(pages, 16) * PAGE_BYTES
        source = self._log.draft.source(file=f"mem_{tag}.elf")
        return Meaning(Kind.UPLOAD, address=address, extent=size, source=source)

    def _mmc_access(self, function: str, text: str) -> Meaning:
        way, name = _groups(_MMC_ACCESS, text, "read|write:REGISTER:VALUE, with 8 digits")
        device = self._log.catalog.require("bcm2835-sdhost")
        block = device.blocks[0]
        register = next((known for known in block.registers if known.name == name), None)
        if register is None:
            raise GarbledError("names no register of the BCM2835's SD host")
        self._found("mmc-ftrace")
        bank = self._log.bank(Window(block.name, device.name, block.size, block.base or 0))
        kind = Kind.READ if way == "read" else Kind.WRITE
        return Meaning(kind, bank, register.offset, 4, source=self._log.source(function))

    def _mmc_start(self, text: str) -> Meaning:
        form = "cmd_opcode cmd_arg blocks block_size"
        host, opcode, argument, blocks, block_size = _groups(_MMC_START, text, form)
        label = f"CMD{opcode} {argument}"
        label += f", {blocks} x {block_size} B" if blocks != "0" else ""
        return self._log.mark(f"{host}: start {label}", Cue.REQUEST_START, label, subject=host)

    def _mmc_done(self, text: str) -> Meaning:
        host, opcode, *errors = _groups(_MMC_DONE, text, "cmd_opcode cmd_err data_err")
        failure = next((f", error {error}" for error in errors if error != "0"), "")
        return self._log.mark(f"{host}: end CMD{opcode}{failure}", Cue.REQUEST_END, subject=host)

    def _rwmmio(self, kind: Kind, text: str) -> Meaning:
        caller, function, bits, address = _groups(_RWMMIO, text, "CALLER width val addr")
        self._found("rwmmio")
        source = self._log.source(function, caller)
        return Meaning(kind, 0, int(address, 16), int(bits) // 8, source=source)
