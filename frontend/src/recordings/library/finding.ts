// SPDX-License-Identifier: Apache-2.0
import type { Found } from "./packing";

/** How far below a dropped folder recordings are looked for. */
const DEEPEST = 3;

export function chosenFiles(files: File[]): Found[] {
  return files.map((file) => ({
    file,
    folder: file.webkitRelativePath.split("/").slice(0, -1).join("/"),
  }));
}

/** To be called while the drop is being handled, after which the browser forgets its items. */
export async function droppedFiles({ items }: DataTransfer): Promise<Found[]> {
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesIn(entry as FileSystemDirectoryEntry, DEEPEST);
    return file ? [{ file, folder: "" }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function filesIn(folder: FileSystemDirectoryEntry, depth: number): Promise<Found[]> {
  const reader = folder.createReader();
  const next = () => new Promise<FileSystemEntry[]>((take, fail) => reader.readEntries(take, fail));
  const found: Found[] = [];
  for (let entries = await next(); entries.length > 0; entries = await next()) {
    for (const entry of entries) {
      if (entry.isFile) {
        const opening = new Promise<File>((take, fail) =>
          (entry as FileSystemFileEntry).file(take, fail),
        );
        found.push({ file: await opening, folder: folder.fullPath });
      } else if (depth > 0) {
        found.push(...(await filesIn(entry as FileSystemDirectoryEntry, depth - 1)));
      }
    }
  }
  return found;
}
