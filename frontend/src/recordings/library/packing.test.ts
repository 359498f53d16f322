// SPDX-License-Identifier: Apache-2.0
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { packed, type Source, sourcesOf, whyNotSend } from "./packing";

const found = (folder: string, name: string) => ({ folder, file: new File([name], name) });

test("each folder's gr_* files are one recording, and each loose file another", () => {
  const sources = sourcesOf([
    found("nets/mnist", "gr_pgt"),
    found("nets/mnist", "README"),
    found("nets/vgg", "gr_pgt"),
    found("nets/mnist", "gr_io_history"),
    found("", "gr_io_history"),
    found("", "dma.txt"),
  ]);
  expect(sources.map(({ name, files }) => [name, ...files.map((file) => file.name)])).toEqual([
    ["mnist", "gr_pgt", "gr_io_history"],
    ["vgg", "gr_pgt"],
    ["mali", "gr_io_history"],
    ["dma.txt", "dma.txt"],
  ]);
});

test("a packed folder unpacks to its files", async () => {
  const [source] = sourcesOf([found("net", "gr_pgt"), found("net", "gr_io_history")]);
  const zip = new Uint8Array(await (await packed(source as Source)).arrayBuffer());
  const members = Object.entries(unzipSync(zip)).map(([name, bytes]) => [name, strFromU8(bytes)]);
  expect(members).toEqual([
    ["gr_io_history", "gr_io_history"],
    ["gr_pgt", "gr_pgt"],
  ]);
});

test("a folder is refused by its files' sizes together", () => {
  const files = [{ size: 3 * 2 ** 30 }, { size: 2 * 2 ** 30 }] as File[];
  const source = { name: "vgg", files, folder: true };
  expect(whyNotSend(source, 2 ** 32)).toMatch(/^vgg is 5.0 GiB, and this lab takes at most 4.0/);
  expect(whyNotSend(source, 2 ** 33)).toMatch(/more than the browser can pack/);
});
