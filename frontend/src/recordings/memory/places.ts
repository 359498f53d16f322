// SPDX-License-Identifier: Apache-2.0
import type { Region } from "../types";

export const ROW_BYTES = 16;
const PAGE_BYTES = 4096n;

/** As people paste one: with or without 0x, and with a debugger's separators. */
export function readAddress(text: string): bigint | null {
  const digits = /^(?:0x)?([0-9a-f]{1,16})$/i.exec(text.replace(/[\s_`']/g, ""))?.[1];
  return digits ? BigInt(`0x${digits}`) : null;
}

/** Of the regions that hold an address, the last that was mapped by the event `at`. */
export function regionAt(regions: Region[], address: bigint, at = Infinity): Region | undefined {
  const holding = regions
    .filter((region) => {
      const offset = address - BigInt(region.address);
      return offset >= 0n && offset < BigInt(region.size);
    })
    .sort((a, b) => a.mapped_by - b.mapped_by);
  return holding.findLast(({ mapped_by }) => mapped_by <= at) ?? holding[0];
}

/** The whole rows that cover a region, or else the page that holds the address. */
export function rowsAround(address: bigint, region: Region | undefined) {
  const from = region ? BigInt(region.address) : address - (address % PAGE_BYTES);
  const lead = Number(from % BigInt(ROW_BYTES));
  const total = Math.ceil((lead + (region?.size ?? Number(PAGE_BYTES))) / ROW_BYTES);
  return { start: from - BigInt(lead), total };
}
