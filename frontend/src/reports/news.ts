// SPDX-License-Identifier: Apache-2.0
import type { News } from "../api/generated";
import { formatCount } from "../format/units";

const runsHave = (count: number, noun: string) =>
  `${formatCount(count, noun)} ${count === 1 ? "has" : "have"}`;

/** What has happened since an item was frozen, a sentence for each thing. */
export function newsSentences({ runs, exclusions, campaigns }: News): string[] {
  return [
    ...(runs ? [`${runsHave(runs, "more run")} passed.`] : []),
    ...(exclusions ? [`${runsHave(exclusions, "run")} been excluded or taken back.`] : []),
    ...campaigns.map(
      ({ id, name, replaces }) => `Campaign #${replaces} has been run again, as ${name} #${id}.`,
    ),
  ];
}
