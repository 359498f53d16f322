// SPDX-License-Identifier: Apache-2.0
import { NativeSelect } from "@mantine/core";
import { SettledNumber } from "../forms/settled";
import { oneOf } from "../shell/search";
import { RELATIONS } from "./address";
import { Choices } from "./Choices";
import { factorNamed, isCurves, ranksCells } from "./edits";
import { type Editing, factorOptions, keyOf, keyText } from "./options";

const STATISTICS = [
  { value: "mean", label: "Mean" },
  { value: "median", label: "Median" },
  { value: "geomean", label: "Geometric mean" },
  { value: "p", label: "Percentile" },
];

const CONFIDENCES = [0.8, 0.9, 0.95, 0.99, 0.999];

const RELATION_NAMES: Record<(typeof RELATIONS)[number], string> = {
  ratio: "Ratio",
  percent: "Percent",
  points: "Percentage points",
  difference: "Difference",
};

export function StatisticFields({ exhibit, onChange }: Editing) {
  const { kind, statistic, confidence } = exhibit;
  if (isCurves(kind)) return null;
  const isPercentile = statistic.startsWith("p");
  const confidences = [...new Set([...CONFIDENCES, confidence])].sort();
  return (
    <>
      <NativeSelect
        size="xs"
        label="Statistic"
        data={STATISTICS}
        value={isPercentile ? "p" : statistic}
        onChange={({ target }) =>
          onChange({ ...exhibit, statistic: target.value === "p" ? "p95" : target.value })
        }
      />
      {isPercentile && (
        <SettledNumber
          label="Percentile"
          value={Number(statistic.slice(1))}
          takes={(rank) => rank > 0 && rank < 100 && Number(rank.toFixed(3)) === rank}
          wanted="From 0.001 to 99.999."
          onSettle={(rank) => onChange({ ...exhibit, statistic: `p${rank ?? 95}` })}
        />
      )}
      <NativeSelect
        size="xs"
        label="Confidence"
        data={confidences.map((each) => ({
          value: String(each),
          label: `${Number((100 * each).toFixed(4))}%`,
        }))}
        value={String(confidence)}
        onChange={({ target }) => onChange({ ...exhibit, confidence: Number(target.value) })}
      />
    </>
  );
}

const pairKey = (factor: string, value: unknown) => keyOf([factor, value]);

function pairText(key: string): string {
  const [factor, value] = JSON.parse(key);
  return `${factor} = ${keyText(keyOf(value))}`;
}

export function BaselineFields({ exhibit, survey, onChange }: Editing) {
  const { kind, rows, columns, baseline } = exhibit;
  if (isCurves(kind)) return null;
  const relation = baseline?.relation ?? "ratio";
  const factors = new Set([
    ...rows,
    ...columns,
    ...factorOptions(survey).map(({ value }) => value),
  ]);
  const keys = [...factors].flatMap((name) => {
    const values = factorNamed(survey, name)?.values ?? [];
    return values.length > 1 ? values.map((value) => pairKey(name, value)) : [];
  });
  function choose(chosen: string[]) {
    // A factor's newer value takes the place of its older one.
    const where = Object.fromEntries(chosen.map((key) => JSON.parse(key)));
    onChange({ ...exhibit, baseline: chosen.length > 0 ? { where, relation } : null });
  }
  return (
    <>
      <Choices
        label="Baseline"
        chosen={Object.entries(baseline?.where ?? {}).map((pair) => pairKey(...pair))}
        options={[...new Set(keys)].map((value) => ({ value, label: pairText(value) }))}
        nameOf={pairText}
        onChange={choose}
      />
      {baseline && (
        <NativeSelect
          size="xs"
          label="Compare as"
          data={RELATIONS.map((value) => ({ value, label: RELATION_NAMES[value] }))}
          value={relation}
          onChange={({ target }) =>
            onChange({
              ...exhibit,
              baseline: { ...baseline, relation: oneOf(RELATIONS)(target.value) ?? relation },
            })
          }
        />
      )}
    </>
  );
}

/** Which way is better decides a front and the best cells, so it is in view whenever they are. */
export function DirectionFields({ exhibit, survey, onChange }: Editing) {
  const { kind, mark_best } = exhibit;
  if (kind !== "scatter" && !(mark_best && ranksCells(kind))) return null;
  return (
    <>
      {exhibit.metrics.map((metric) => (
        <NativeSelect
          key={metric}
          size="xs"
          label={`Better ${metric} is`}
          data={["lower", "higher"]}
          value={
            exhibit.better[metric] ??
            survey.metrics.find(({ name }) => name === metric)?.better ??
            "lower"
          }
          onChange={({ target }) =>
            onChange({
              ...exhibit,
              better: { ...exhibit.better, [metric]: target.value as "lower" | "higher" },
            })
          }
        />
      ))}
    </>
  );
}
