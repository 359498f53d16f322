# SPDX-License-Identifier: Apache-2.0
"""Turns the absolute addresses of rwmmio and mmiotrace into offsets in devices' blocks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from boardyard_schemas.problems import BadInputError, suggest
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.devices.model import Block, Device
from boardyard_schemas.recordings.importing.log import Log, Window
from boardyard_schemas.recordings.layout import ALL_BITS, PAGE_BYTES, Records

_FORM = re.compile(r"([^/@]+)(?:/([^/@]+))?(?:@(?:0[xX])?([0-9a-fA-F]{1,16}))?")
_PAGES_TRIED = 16


class Placement(NamedTuple):
    device: Device
    blocks: list[Block]
    base: int | None


def parse_placement(text: str, catalog: Catalog) -> Placement:
    if not (match := _FORM.fullmatch(text.strip())):
        fix = "Write DEVICE[/BLOCK][@BASE], such as v3d/hub@0xffff800082a00000."
        raise BadInputError.at(("devices",), f"{text!r:.100} names no device.", fix)
    device = catalog.require(match[1])
    blocks = [block for block in device.blocks if match[2] in (None, block.name)]
    if not blocks or (match[3] and len(blocks) > 1):
        message = f"It is unclear which block of {device.name} {text!r:.100} means."
        fix = suggest(match[2] or "", [block.name for block in device.blocks])
        raise BadInputError.at(("devices",), message, fix)
    return Placement(device, blocks, int(match[3], 16) if match[3] else None)


def place(events: Records, log: Log, placements: Sequence[Placement]) -> None:
    """Gives a bank to each access that has none."""
    loose = np.flatnonzero((events["width"] != 0) & (events["bank"] == 0))
    if not len(loose):
        return
    absolute = events["address"][loose]
    addresses = np.unique(absolute)
    rows = np.searchsorted(addresses, absolute)
    sources, widths = np.zeros(len(addresses), np.uint32), np.zeros(len(addresses), np.uint8)
    sources[rows] = events["source"][loose]
    np.maximum.at(widths, rows, events["width"][loose])
    placer = _Placer(log, addresses, widths, sources, np.bincount(rows))
    placer.place(placements)
    events["bank"][loose] = placer.banks[rows]
    events["address"][loose] = placer.offsets[rows]


class _Placer:
    def __init__(
        self, log: Log, addresses: Records, widths: Records, sources: Records, uses: Records
    ) -> None:
        self._log, self._addresses, self._widths = log, addresses, widths
        self._sources, self._uses = sources, uses
        self.banks = np.zeros(len(addresses), np.uint8)
        self.offsets = np.zeros(len(addresses), np.uint64)

    def place(self, placements: Sequence[Placement]) -> None:
        is_physical = self._log.format == "mmiotrace"
        floating = []
        for placement in placements:
            claimed = False
            for block in placement.blocks:
                base = block.base if placement.base is None and is_physical else placement.base
                if base is not None:
                    claimed |= self._claim(
                        Window(block.name, placement.device.name, block.size, base)
                    )
            if not claimed and placement.base is None:
                floating.append(placement)
            elif not claimed:
                self._log.warn(f"No access lies in {placement.device.name}@{placement.base:#x}.")
        for mapping in sorted(self._log.mappings, key=self._uses_of, reverse=True):
            if floating and self._uses_of(mapping):
                self._guess(floating.pop(0), mapping.base, [mapping.base])
            self._claim(mapping)
        while not self.banks.all():
            self._place_lowest(floating)

    def _within(self, window: Window) -> slice:
        ends = np.array([window.base, min(window.base + window.size - 1, ALL_BITS)], np.uint64)
        first = int(np.searchsorted(self._addresses, ends[0]))
        return slice(first, int(np.searchsorted(self._addresses, ends[1], "right")))

    def _uses_of(self, window: Window) -> int:
        within = self._within(window)
        return int(self._uses[within][self.banks[within] == 0].sum())

    def _claim(self, window: Window) -> bool:
        within = self._within(window)
        rows = within.start + np.flatnonzero(self.banks[within] == 0)
        if len(rows):
            self.offsets[rows] = self._addresses[rows] - np.uint64(window.base)
            size = max(window.size, int((self.offsets[rows] + self._widths[rows]).max()))
            self.banks[rows] = self._log.bank(window._replace(size=size))
        return bool(len(rows))

    def _place_lowest(self, floating: list[Placement]) -> None:
        row = int(self.banks.argmin())
        address = int(self._addresses[row])
        page = address - address % PAGE_BYTES
        placement = self._driven_by(int(self._sources[row]), floating)
        if placement and self._guess(placement, address, None):
            if placement in floating and len(placement.blocks) == 1:
                floating.remove(placement)
            return
        # The kernel leaves an unmapped page between mappings.
        pages = self._addresses[row:] // PAGE_BYTES
        last = int(np.append(np.diff(pages) > 1, True).argmax())
        size = int(pages[last] - pages[0] + 1) * PAGE_BYTES
        self._claim(Window(f"{page:#x}", None, size, page))

    def _driven_by(self, source: int, floating: list[Placement]) -> Placement | None:
        """By the longest match of a driver's name, else the first that the user named."""
        built_in = [Placement(device, device.blocks, None) for device in self._log.catalog.all()]
        for function in self._log.functions[source]:
            fits = [
                (len(prefix), placement)
                for placement in (*floating, *built_in)
                for prefix in placement.device.drivers
                if function.startswith(prefix)
            ]
            if fits:
                return max(fits, key=lambda fit: fit[0])[1]
        return floating[0] if floating else None

    def _guess(self, placement: Placement, address: int, bases: list[int] | None) -> bool:
        """Takes the block and base at which most addresses are those of registers."""
        candidates = [
            (self._fit(block, base), Window(block.name, placement.device.name, block.size, base))
            for block in placement.blocks
            for base in bases or _bases(block, address)
        ]
        fit, window = max(candidates, key=lambda candidate: candidate[0], default=(0, None))
        if not window or fit <= 0:
            return False
        spelled = f"{window.device}/{window.block}@{window.base:#x}"
        self._log.warn(f"It is a guess that the log has {spelled}. Name the device to correct it.")
        return self._claim(window)

    def _fit(self, block: Block, base: int) -> int:
        within = self._within(Window("", None, block.size, base))
        offsets = self._addresses[within][self.banks[within] == 0] - np.uint64(base)
        return int(np.isin(offsets, np.array(list(block.by_offset), np.uint64)).sum())


def _bases(block: Block, address: int) -> list[int]:
    """A mapping keeps its offset in a page, and its first pages may not have been touched."""
    nearest = address - (address - (block.base or 0)) % PAGE_BYTES
    lowest = max(address - block.size, -1)
    return list(range(nearest, lowest, -PAGE_BYTES)[:_PAGES_TRIED])
