// SPDX-License-Identifier: Apache-2.0
import { useQueries, useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import type { Artifact, Attempt } from "../api/generated";
import { read } from "../api/queries";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { EventsView } from "./EventsView";
import { ResultView } from "./ResultView";
import { TableView } from "./TableView";
import classes from "./views.module.css";

export function viewFilesOf(attempt: Attempt | undefined): Artifact[] {
  const files = attempt?.artifacts ?? [];
  return files.filter(({ kind, name }) => kind === "file" && name.endsWith(".view.json"));
}

const viewQuery = ({ id }: Artifact) =>
  read(["view", id], () =>
    api.GET("/api/views/{artifact_id}", { params: { path: { artifact_id: id } } }),
  );

/** Those that have loaded, each with the id of its file. */
export function useKeptViews(attempt: Attempt | undefined) {
  const files = viewFilesOf(attempt);
  const results = useQueries({ queries: files.map(viewQuery) });
  return results.flatMap(({ data }, at) => (data ? { id: files[at]?.id, view: data } : []));
}

type Props = {
  attempt: Attempt | undefined;
  /** The page has `FailedEvents` too, so those are left out. */
  underCause?: boolean;
};

/** The views that a run kept as files. */
export function KeptViews(props: Props) {
  return (
    <div className={classes.flow}>
      {viewFilesOf(props.attempt).map((file) => (
        <KeptView key={file.name} file={file} {...props} />
      ))}
    </div>
  );
}

/** The events that a failed attempt points to, to stand beside its cause. */
export function FailedEvents({ attempt }: { attempt: Attempt }) {
  return useKeptViews(attempt.state === "failed" ? attempt : undefined).map(
    ({ id, view }) =>
      view.kind === "events" && <EventsView key={id} view={view} artifacts={attempt.artifacts} />,
  );
}

function KeptView({ file, attempt, underCause }: Props & { file: Artifact }) {
  const query = useQuery({
    ...viewQuery(file),
    // Another run's view then takes this one's place without moving the page.
    placeholderData: (before) => before,
  });
  if (query.data?.kind === "events") {
    if (underCause && attempt?.state === "failed") return null;
    return <EventsView view={query.data} artifacts={attempt?.artifacts ?? []} />;
  }
  if (query.data?.kind === "table") {
    return <TableView view={query.data} artifacts={attempt?.artifacts} />;
  }
  if (query.data) return <ResultView view={query.data} />;
  return (
    <Panel title={file.name}>
      <Loaded query={query}>{() => null}</Loaded>
    </Panel>
  );
}
