// SPDX-License-Identifier: Apache-2.0
import { useIntersection } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Answer, ExhibitOutput } from "../api/generated";
import { Loaded } from "../ui/Loaded";
import { OriginTag } from "../ui/labels";
import { Panel } from "../ui/Panel";
import { AnswerView } from "./AnswerView";
import { DownloadMenu } from "./DownloadMenu";
import classes from "./exhibits.module.css";
import { type Runs, resultQueries } from "./queries";

/** So many are asked for at once. The rest wait until they are scrolled to. */
const EAGER = 4;
const MAX_NARROW_COLUMNS = 6;

/** Exhibits side by side, where they are narrow enough. */
export function Shelf({ children }: { children: ReactNode }) {
  return <div className={classes.shelf}>{children}</div>;
}

export function Contents({ answer: { quantity, origins, chart } }: { answer: Answer }) {
  return (
    <span className={classes.contents}>
      {!chart && quantity}
      {origins.map((origin) => (
        <OriginTag key={origin} origin={origin} />
      ))}
    </span>
  );
}

type Props = {
  name: string;
  /** Among the page's exhibits, from 0. */
  position: number;
  exhibit: ExhibitOutput;
  runs: Runs;
  actions: ReactNode;
  /** Stands above the drawing. */
  children?: ReactNode;
};

/** An exhibit that a campaign or a report holds. */
export function ExhibitPanel({ name, position, exhibit, runs, actions, children }: Props) {
  const { ref, entry } = useIntersection({ rootMargin: "600px" });
  const [wanted, setWanted] = useState(position < EAGER);
  if (entry?.isIntersecting && !wanted) setWanted(true);
  const query = useQuery({ ...resultQueries.answer(runs, exhibit), enabled: wanted });
  const answer = query.data;
  const wide = exhibit.wide || (answer?.pivot.columns.values.length ?? 0) > MAX_NARROW_COLUMNS;
  return (
    <div ref={ref} data-wide={wide || undefined} data-waiting={!wanted || undefined}>
      <Panel
        title={answer?.title ?? (exhibit.title || name)}
        note={answer && <Contents answer={answer} />}
        actions={
          <>
            {actions}
            <DownloadMenu item={{ name, exhibit, source: runs.source }} />
          </>
        }
      >
        {children}
        {wanted && (
          <Loaded query={query}>
            {(answer) => <AnswerView name={name} answer={answer} runs={runs} />}
          </Loaded>
        )}
      </Panel>
    </div>
  );
}
