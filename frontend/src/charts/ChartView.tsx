// SPDX-License-Identifier: Apache-2.0
import { useElementSize } from "@mantine/hooks";
import type { ComponentType } from "react";
import type { Answer, Chart } from "../api/generated";
import type { Kind } from "../exhibits/words";
import { Bars } from "./Bars";
import { Curves } from "./Curves";
import classes from "./charts.module.css";
import type { Drawing } from "./Frame";
import { HeatMap } from "./HeatMap";
import { Legend } from "./Legend";
import { Points } from "./Points";
import { Unplaced } from "./Unplaced";

const DRAWERS: Partial<Record<Kind, ComponentType<Drawing>>> = {
  bar: Bars,
  line: Points,
  scatter: Points,
  cdf: Curves,
  trace: Curves,
  heatmap: HeatMap,
};

export function ChartView({ answer, chart }: { answer: Answer; chart: Chart }) {
  const { ref, width } = useElementSize();
  const Draw = DRAWERS[answer.exhibit.kind];
  return (
    <div className={classes.figure}>
      <Legend answer={answer} chart={chart} />
      <div className={classes.yLabel}>
        {chart.y.label}
        {chart.y.log && <span className="muted"> log scale</span>}
      </div>
      <div ref={ref} className={classes.scroller}>
        {Draw && width > 0 && <Draw answer={answer} chart={chart} width={Math.floor(width)} />}
      </div>
      <div className={classes.xLabel}>
        {chart.x.label}
        {chart.x.log && <span className="muted"> log scale</span>}
      </div>
      <Unplaced pivot={answer.pivot} chart={chart} />
    </div>
  );
}
