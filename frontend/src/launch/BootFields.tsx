// SPDX-License-Identifier: Apache-2.0
import { SimpleGrid } from "@mantine/core";
import { bind } from "../forms/bind";
import { ChoiceField, NumberField, TextField } from "../forms/fields";
import type { Draft, Edit } from "./draft";

const REBOOTS = {
  run: "Every run boots afresh",
  cell: "A cell's repeats share a boot",
  needed: "Runs share a boot until one does not pass",
};

export function BootFields({ draft, edit }: { draft: Draft; edit: Edit }) {
  const field = bind(draft, edit);
  return (
    <SimpleGrid cols={3} spacing={8}>
      <ChoiceField
        {...field("reboot", "Reboot")}
        choices={Object.keys(REBOOTS)}
        description={REBOOTS[draft.reboot]}
      />
      <NumberField {...field("runs_per_boot", "Most runs a boot")} placeholder="No limit" />
      <ChoiceField
        {...field("reflash", "Reflash")}
        choices={["boot", "needed"]}
        description={draft.reflash === "boot" ? "Before every boot" : "Boots share a flash"}
      />
      <NumberField
        {...field("warm_up", "Warm-up passes")}
        placeholder="0"
        description="Not recorded"
      />
      <NumberField
        {...field("cool_down_s", "Cool-down (s)")}
        placeholder="0"
        description="Before each run"
      />
      <TextField
        {...field("cool_down_until", "Cool down until")}
        placeholder="None"
        description="A command on the board"
        onChange={(command) => edit({ cool_down_until: (command as string) || null })}
      />
    </SimpleGrid>
  );
}
