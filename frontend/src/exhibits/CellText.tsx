// SPDX-License-Identifier: Apache-2.0
import type { Cell, Estimate } from "../api/generated";
import classes from "./pivot.module.css";
import { countText, intervalText, isDoubtful, leftOutText, ORIGIN_MARKS, unitText } from "./words";

function Interval({ estimate }: { estimate: Estimate }) {
  const { state, confidence } = estimate;
  return (
    <span data-doubtful={isDoubtful(estimate) || undefined}>
      {intervalText(estimate)}
      {state === "weak" && confidence !== null && ` at ${Math.floor(100 * confidence + 1e-9)}%`}
    </span>
  );
}

type Props = { cell: Cell; withUnit: boolean; withOrigin: boolean };

/** The value, its interval and n; then the change against the baseline, and its interval. */
export function CellText({ cell, withUnit, withOrigin }: Props) {
  const { estimate, change, origin, best } = cell;
  const leftOut = leftOutText(cell);
  const Value = best ? "strong" : "span";
  return (
    <>
      <Value className={classes.value} data-state={estimate.state}>
        {estimate.text}
        {withUnit && <small>{unitText(estimate)}</small>}
        {withOrigin && origin && <sup>{ORIGIN_MARKS[origin]}</sup>}
      </Value>{" "}
      {estimate.state !== "missing" && (
        <span className={classes.small}>
          <Interval estimate={estimate} />
          {intervalText(estimate) && " · "}
          {countText(cell)}
        </span>
      )}{" "}
      {change && estimate.value !== null && (
        <span className={classes.change} data-state={change.state}>
          {change.state !== "baseline" && change.text + unitText(change)}{" "}
          <span className={classes.small}>
            <Interval estimate={change} />
          </span>
        </span>
      )}{" "}
      {leftOut && <span className={classes.leftOut}>{leftOut}</span>}
    </>
  );
}
