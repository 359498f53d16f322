// SPDX-License-Identifier: Apache-2.0
import type { Matches } from "../api/generated";
import { oneOf, positive, text } from "../shell/search";

export const SEARCHED = {
  board: "Boards",
  campaign: "Campaigns",
  run: "Runs",
  recording: "Recordings",
  trace: "Imported traces",
  image: "Images",
  report: "Reports",
  schedule: "Schedules",
} satisfies Partial<Record<Matches["subject"], string>>;

export type Searched = keyof typeof SEARCHED;

export const SEARCH_QUERY = {
  q: text,
  only: oneOf(Object.keys(SEARCHED) as Searched[]),
  page: positive,
};
