// SPDX-License-Identifier: Apache-2.0
import type { NewBoard } from "../api/generated";

export const SORTS = {
  virt: "A virtual board: QEMU's virt, with a power model",
  rpi3: "A virtual Raspberry Pi 3",
  hetero: "A virtual Cortex-A15 with a peripheral Cortex-M3",
  place: "A board that is a labgrid place",
};

export const FLASHING_FIELDS = {
  "sd-mux": [],
  "uboot-tftp": ["interface", "load_address", "server"],
  fastboot: ["partition", "command"],
} as const;

export const BLANK = {
  sort: "virt" as keyof typeof SORTS,
  name: "",
  cores: 2 as unknown,
  memory_mib: 1024 as unknown,
  kind: "",
  place: "",
  coordinator: "",
  address: "",
  emulated: false,
  uboot: true,
  prompt: "=> ",
  method: "sd-mux" as keyof typeof FLASHING_FIELDS,
  interface: "mmc",
  load_address: "",
  server: "",
  partition: "",
  command: "",
};

export type BoardDraft = typeof BLANK;

/** What was left empty is left out, so that the lab asks for it or takes its default. */
function given(values: Record<string, unknown>) {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ""));
}

/** Its entry in the inventory. */
export function descriptionOf(draft: BoardDraft): NewBoard["description"] {
  const { sort, cores, memory_mib, kind, place, coordinator, address, method, prompt } = draft;
  const name = draft.name.trim();
  if (sort === "rpi3" || sort === "hetero") return given({ name, kind: sort, virtual: {} });
  if (sort === "virt") {
    return given({ name, kind: sort, virtual: { cores, memory_mib }, meter: { type: "virtual" } });
  }
  const isNumber = /^(0x[\da-f]+|\d+)$/i.test(draft.load_address);
  const values = { ...draft, ...(isNumber && { load_address: Number(draft.load_address) }) };
  const settings = FLASHING_FIELDS[method].map((key) => [key, values[key]]);
  return given({
    name,
    kind,
    place: place || name,
    coordinator,
    address,
    ...(draft.emulated && { emulated: true }),
    bootloader: draft.uboot ? { prompt } : null,
    flashing: given({ method, ...Object.fromEntries(settings) }),
  });
}
