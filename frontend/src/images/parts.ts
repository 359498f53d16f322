// SPDX-License-Identifier: Apache-2.0
import type { Image } from "../api/generated";

export const PARTS = {
  disk: { label: "Disk", hint: "A raw disk with an MBR or GPT that U-Boot can boot." },
  kernel: { label: "Kernel", hint: "An arm64 Image." },
  rootfs: { label: "Root file system", hint: "ext2, ext3 or ext4." },
  initrd: { label: "Initrd", hint: "A cpio archive, plain or compressed." },
  dtb: { label: "Device tree", hint: "Optional. It takes the place of U-Boot's own." },
  firmware: { label: "Boot firmware", hint: "Optional. Raw flash contents for a virtual board." },
};

export type PartName = keyof typeof PARTS;

export function imageBytes(image: Image): number {
  return Object.values(image.parts).reduce((sum, part) => sum + part.size, 0);
}

/** Checked before the upload, which may take minutes. */
export function whyNotBootable(parts: PartName[], wholeDisk: boolean): string | undefined {
  if (wholeDisk) return parts.includes("disk") ? undefined : "Choose a disk.";
  if (!parts.includes("kernel")) return "Choose a kernel.";
  if (parts.includes("rootfs") || parts.includes("initrd")) return undefined;
  return "Choose a root file system, an initrd or both.";
}
