// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import type { Region } from "../types";
import { readAddress, regionAt, rowsAround } from "./places";

const region = (address: string, size: number, mapped_by: number) =>
  ({ address, size, mapped_by }) as Region;

test("an address is read with all of its 64 bits", () => {
  const spellings = ["0xFFFFFF8000000001", " ffffff80`00000001 ", "0xffff_ff80_0000_0001"];
  expect(new Set(spellings.map(readAddress))).toEqual(new Set([0xffffff8000000001n]));
  expect(["", "0x", "-1", "0x10000000000000000", "oops"].map(readAddress)).toEqual(
    Array(5).fill(null),
  );
});

test("an address that was mapped twice lies in the region of its time", () => {
  const regions = [region("0x1000", 8192, 50), region("0x2000", 4096, 3)];
  const mappedBy = (address: bigint, at?: number) => regionAt(regions, address, at)?.mapped_by;
  expect([mappedBy(0x2000n), mappedBy(0x2000n, 10), mappedBy(0x1fffn, 10)]).toEqual([50, 3, 50]);
  expect(mappedBy(0x3000n)).toBeUndefined();
});

test("rows cover a region that starts within one, or the last page of all", () => {
  expect(rowsAround(0x1010n, region("0x1008", 16, 0))).toEqual({ start: 0x1000n, total: 2 });
  expect(rowsAround(2n ** 64n - 1n, undefined)).toEqual({ start: 2n ** 64n - 4096n, total: 256 });
});
