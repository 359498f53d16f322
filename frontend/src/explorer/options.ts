// SPDX-License-Identifier: Apache-2.0
import type { FactorSurvey, Survey } from "../api/generated";
import { formatCount } from "../format/units";
import { valueText } from "../format/values";
import type { Option } from "./Choices";
import type { Exhibit } from "./exhibit";

/** What each group of the explorer's controls is given. */
export type Editing = { exhibit: Exhibit; survey: Survey; onChange: (exhibit: Exhibit) => void };

const GROUPS = ["Swept", "Also varies", "The same in every run"];

const rankOf = ({ swept, count }: FactorSurvey) => (count < 2 ? 2 : swept ? 0 : 1);

export function factorOptions({ factors }: Survey): Option[] {
  return factors
    .toSorted((a, b) => rankOf(a) - rankOf(b))
    .map((factor) => ({ value: factor.name, label: factor.name, group: GROUPS[rankOf(factor)] }));
}

/** A value is known by its JSON, so that the number 9 and the text "9" stay apart. */
export const keyOf = (value: unknown) => JSON.stringify(value);

export const keyText = (key: string) => valueText(JSON.parse(key)) || key;

export function valueOptions(factor: FactorSurvey | undefined): Option[] {
  const keys = new Set(factor?.values.map(keyOf));
  return [...keys].map((value) => ({ value, label: keyText(value) }));
}

export function runsText({ runs, passed }: Survey): string {
  return `${formatCount(runs, "run")}${passed < runs ? `, of which ${passed} passed` : ""}`;
}
