// SPDX-License-Identifier: Apache-2.0
import { memo, useState } from "react";
import type { Answer } from "../api/generated";
import { ChartView } from "../charts/ChartView";
import { formatCount } from "../format/units";
import { RunLink } from "../runs/RunLink";
import { Empty } from "../ui/Empty";
import { Opener } from "../ui/Opener";
import { CellText } from "./CellText";
import classes from "./exhibits.module.css";
import { PivotTable } from "./PivotTable";
import pivotClasses from "./pivot.module.css";
import type { Runs } from "./queries";
import { RunsDrawer } from "./RunsDrawer";
import { Targets, target } from "./Targets";
import { useOpenCells } from "./useOpenCells";
import { ORIGIN_MARKS } from "./words";

const MAX_EXCLUSIONS_UNFOLDED = 5;

type Props = {
  /** Tells it from the page's other exhibits. */
  name?: string;
  answer: Answer;
  runs: Runs;
};

/** A table, figure or number, the small print under it, and the way to its runs. */
export function AnswerView({ name, answer, runs }: Props) {
  const { places, open, close } = useOpenCells(name, answer.pivot);
  return (
    <>
      <Targets pivot={answer.pivot} onOpen={open}>
        <Drawn answer={answer} />
      </Targets>
      <Footnotes answer={answer} foreign={runs.campaigns.length === 0} />
      {places && <RunsDrawer answer={answer} places={places} runs={runs} onClose={close} />}
    </>
  );
}

const Drawn = memo(function Drawn({ answer }: { answer: Answer }) {
  const only = answer.pivot.cells[0]?.[0];
  if (!only) return <Empty>No run matches.</Empty>;
  if (answer.chart) return <ChartView answer={answer} chart={answer.chart} />;
  if (answer.exhibit.kind === "table" || answer.pivot.cells.length > 1) {
    return <PivotTable answer={answer} />;
  }
  return (
    <button type="button" className={pivotClasses.number} {...target([[0, 0]], true)}>
      <CellText cell={only} withUnit withOrigin={false} />
    </button>
  );
});

function Footnotes({ answer, foreign }: { answer: Answer; foreign: boolean }) {
  const { method, notes, exclusions, origins, chart, exhibit } = answer;
  const [unfolded, setUnfolded] = useState<boolean>();
  const listed = unfolded ?? exclusions.length <= MAX_EXCLUSIONS_UNFOLDED;
  const marked = origins.length > 1 && (!chart || exhibit.kind === "heatmap");
  const marks = origins.map((origin) => `${ORIGIN_MARKS[origin] || "Unmarked:"} ${origin}.`);
  return (
    <div className={classes.footnotes}>
      <p>
        {method} {marked && marks.join(" ")}
      </p>
      {notes.length > 0 && (
        <ul aria-label="Notes">
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
      {exclusions.length > 0 && (
        <Opener opened={listed} onClick={() => setUnfolded(!listed)}>
          {formatCount(exclusions.length, "excluded run")}
        </Opener>
      )}
      {exclusions.length > 0 && listed && (
        <ul aria-label="Excluded runs">
          {exclusions.map(({ run, reason, by }) => (
            <li key={run}>
              <RunLink id={run} foreign={foreign} />, by {by}: {reason}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
