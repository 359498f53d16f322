// SPDX-License-Identifier: Apache-2.0
import { Zip, ZipPassThrough } from "fflate";
import { formatBytes } from "../../format/units";
import { whyRefused } from "../../imports/useUpload";

/** A zip without the 64-bit extension holds less than 4 GiB, its own headers included. */
const MOST_PACKED_BYTES = 2 ** 32 - 2 ** 20;
/** A fixed date gives the same files the same hash. */
const DATE = new Date(2000, 0);

/** One file, or a Mali folder's. */
export type Source = { name: string; files: File[]; folder: boolean };

/** A file, and the name of the folder that it was found in, if any. */
export type Found = { file: File; folder: string };

const isMali = ({ name }: File) => name.startsWith("gr_");

/** The gr_* files of each folder are one recording, and any other file chosen by itself is one. */
export function sourcesOf(found: Found[]): Source[] {
  const mali = found.filter(({ file }) => isMali(file));
  const folders = [...new Set(mali.map(({ folder }) => folder))].map((path) => ({
    name: path.split("/").at(-1) || "mali",
    files: mali.filter(({ folder }) => folder === path).map(({ file }) => file),
    folder: true,
  }));
  const loose = found
    .filter(({ file, folder }) => !folder && !isMali(file))
    .map(({ file }) => ({ name: file.name, files: [file], folder: false }));
  return [...folders, ...loose];
}

export function sizeOf({ files }: Source): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

export function whyNotSend(source: Source, limitBytes: number): string | null {
  const { name, folder } = source;
  const size = sizeOf(source);
  if (folder && size > MOST_PACKED_BYTES && size <= limitBytes) {
    return `${name} is ${formatBytes(size)}, which is more than the browser can pack. Make a zip or tar of it.`;
  }
  return whyRefused({ name, size }, limitBytes);
}

/** The one file to send. A folder is stored as it is: compressing would hold the page still. */
export async function packed({ name, files, folder }: Source): Promise<File> {
  if (!folder) return files[0] as File;
  const parts: Blob[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    parts.push(new Blob([bytes as BlobPart]));
  });
  for (const file of files.toSorted((a, b) => a.name.localeCompare(b.name))) {
    const member = Object.assign(new ZipPassThrough(file.name), { mtime: DATE });
    zip.add(member);
    await file.stream().pipeTo(new WritableStream({ write: (bytes) => member.push(bytes) }));
    member.push(new Uint8Array(), true);
  }
  zip.end();
  return new File(parts, name);
}
