// SPDX-License-Identifier: Apache-2.0
import type {
  BoardState,
  Campaign,
  CampaignState,
  HealthCheck,
  Reservation,
  RunState,
  StepOutput,
} from "./generated";

export type State =
  | RunState
  | CampaignState
  | BoardState
  | StepOutput["state"]
  | HealthCheck["state"]
  | Reservation["state"]
  | "paused";
export type Tone = "good" | "bad" | "warn" | "busy" | "muted";

export const RUN_STATES = [
  "passed",
  "failed",
  "invalid",
  "error",
  "cancelled",
  "running",
  "queued",
] as const satisfies RunState[];

export const TONES: Record<State, Tone> = {
  queued: "muted",
  running: "busy",
  paused: "warn",
  summarizing: "busy",
  passed: "good",
  done: "good",
  failed: "bad",
  error: "bad",
  invalid: "warn",
  cancelled: "muted",
  idle: "good",
  busy: "busy",
  cleaning: "busy",
  locked: "warn",
  offline: "bad",
  maintenance: "warn",
  quarantined: "bad",
  inconclusive: "warn",
  waiting: "muted",
  starting: "busy",
  active: "busy",
  ended: "muted",
};

export function hasEnded(state: RunState | CampaignState): boolean {
  return state !== "queued" && state !== "running" && state !== "summarizing";
}

/** Why a run or campaign in this state cannot be cancelled, if it cannot. */
export function whyNotCancel(state: RunState | CampaignState): string | undefined {
  if (state === "summarizing") return "Every run has ended.";
  return hasEnded(state) ? "It has already ended." : undefined;
}

/** Why runs cannot be added to a campaign in this state, or queued again, if they cannot. */
export function whyNotGrow(state: CampaignState): string | undefined {
  return state === "summarizing" ? "Its summary is being made." : undefined;
}

export function shownState({ state, paused }: Campaign): State {
  return paused && state !== "summarizing" ? "paused" : state;
}
