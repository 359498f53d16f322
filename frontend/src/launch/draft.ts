// SPDX-License-Identifier: Apache-2.0
import type { CampaignSpecInput, ExperimentInfoOutput } from "../api/generated";
import { type Mapping, withDefaults } from "../forms/defaults";
import type { Schema } from "../forms/schema";
import type { Cells } from "./sweep";

/** Whatever has been through the lab has its cells' values in lists. */
export type Start = Partial<Draft> & Pick<Draft, "name" | "experiment">;

/** A campaign as it is being edited. A field may hold anything until the lab has checked it. */
export type Draft = Omit<Required<CampaignSpecInput>, keyof Cells> & Cells;

export type Edit = (change: Partial<Draft>) => void;

const NO_CELLS = { matrix: {}, cases: [], exclude: [], same_board: false };

export function paramsSchema(experiment: ExperimentInfoOutput | undefined): Schema {
  return experiment?.params_schema ?? {};
}

/** The form edits a lone role as `board` and `image`, however the campaign spelt them. */
export function draftOf(spec: Start, experiment: ExperimentInfoOutput | undefined): Draft {
  const schema = paramsSchema(experiment);
  const draft: Draft = {
    description: "",
    board: null,
    boards: {},
    image: null,
    ...NO_CELLS,
    repeats: 1,
    priority: "normal",
    order: "sequential",
    seed: 0,
    timeout_s: 600,
    retries: 2,
    reboot: "run",
    runs_per_boot: null,
    reflash: "boot",
    warm_up: 0,
    cool_down_s: 0,
    cool_down_until: null,
    idle_phase: null,
    commit: null,
    expect: {},
    ...spec,
    params: withDefaults(schema, schema, spec.params ?? {}) as Mapping,
  };
  const [role, ...others] = Object.keys(experiment?.roles ?? {});
  if (role === undefined || others.length > 0) return draft;
  const { image, ...board } = draft.board ?? draft.boards[role] ?? {};
  return { ...draft, board, boards: {}, image: image ?? draft.image };
}

/** What belongs to the old experiment goes; the rest is kept. */
export function withExperiment(draft: Draft, experiment: ExperimentInfoOutput): Draft {
  const blank = { ...NO_CELLS, params: {}, expect: {}, board: null, boards: {}, image: null };
  return draftOf({ ...draft, ...blank, experiment: experiment.name }, experiment);
}
