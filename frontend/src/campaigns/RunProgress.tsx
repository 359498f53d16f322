// SPDX-License-Identifier: Apache-2.0
import { Box, Group } from "@mantine/core";
import type { Campaign, RunState } from "../api/generated";
import { RUN_STATES, TONES } from "../api/states";
import { formatNumber } from "../format/units";

export function countsOf(campaign: Campaign): [RunState, number][] {
  return RUN_STATES.flatMap((state): [RunState, number][] => {
    const count = campaign.run_counts[state];
    return count ? [[state, count]] : [];
  });
}

/** A bar of a campaign's runs by state, and the same in words. */
export function RunProgress({ campaign, width }: { campaign: Campaign; width: number }) {
  const counts = countsOf(campaign);
  return (
    <Group gap="2px 10px">
      <Group aria-hidden w={width} gap={1} wrap="nowrap" bdrs={3} style={{ overflow: "hidden" }}>
        {counts.map(([state, count]) => (
          <Box
            key={state}
            h={6}
            miw={2}
            flex={count}
            bg={state === "queued" ? "var(--line)" : `var(--${TONES[state]})`}
          />
        ))}
      </Group>
      {counts.map(([state, count]) => `${formatNumber(count)} ${state}`).join(", ")}
    </Group>
  );
}
