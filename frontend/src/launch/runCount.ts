// SPDX-License-Identifier: Apache-2.0
import type { CampaignSpecInput } from "../api/generated";

export function runCount({ matrix = {}, repeats = 1 }: CampaignSpecInput): number {
  return Object.values(matrix).reduce((runs, values) => runs * values.length, repeats);
}
