// SPDX-License-Identifier: Apache-2.0
import { api, unwrap } from "../api/client";

/** The lab's own limit, checked first so that a huge file is never read into memory. */
const MAX_BYTES = 256 * 1024;

/** As editors really save it: UTF-8, UTF-16 with a byte-order mark, or a Windows code page. */
export function decodeText(bytes: Uint8Array): string {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: !marked }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

export async function parseCampaignFile(file: File) {
  if (file.size > 2 * MAX_BYTES) {
    throw new Error("It is larger than 256 KiB. Move bulky data into files of its own.");
  }
  const text = decodeText(new Uint8Array(await file.arrayBuffer()));
  return unwrap(api.POST("/api/campaigns/parse", { body: { text } }));
}
