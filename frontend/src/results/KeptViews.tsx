// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import type { Artifact, Attempt } from "../api/generated";
import { read } from "../api/queries";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { ResultView } from "./ResultView";
import classes from "./views.module.css";

export function viewFilesOf(attempt: Attempt | undefined): Artifact[] {
  const files = attempt?.artifacts ?? [];
  return files.filter(({ kind, name }) => kind === "file" && name.endsWith(".view.json"));
}

/** The views that a run kept as files. */
export function KeptViews({ files }: { files: Artifact[] }) {
  return (
    <div className={classes.flow}>
      {files.map((file) => (
        <KeptView key={file.name} file={file} />
      ))}
    </div>
  );
}

function KeptView({ file: { id, name } }: { file: Artifact }) {
  const params = { path: { artifact_id: id } };
  const query = useQuery({
    ...read(["view", id], () => api.GET("/api/views/{artifact_id}", { params })),
    // Another run's view then takes this one's place without moving the page.
    placeholderData: (before) => before,
  });
  if (query.data) return <ResultView view={query.data} />;
  return (
    <Panel title={name}>
      <Loaded query={query}>{() => null}</Loaded>
    </Panel>
  );
}
