// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";
import { downloads } from "../api/client";
import type { Artifact, Attempt, RunDetail } from "../api/generated";
import { hasEnded } from "../api/states";
import { formatBytes } from "../format/units";
import { QuantityTable } from "../results/QuantityTable";
import { Hash } from "../ui/copying";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Columns, Panel } from "../ui/Panel";

const ARTIFACT_COLUMNS: Column<Artifact>[] = [
  {
    header: "File",
    cell: ({ id, name, sha256 }) =>
      sha256 ? (
        <a href={downloads.artifact(id)} download>
          {name}
        </a>
      ) : (
        name
      ),
  },
  {
    header: "Kind",
    cell: ({ id, kind, sha256 }) =>
      kind === "recording" && sha256 ? (
        <Link to="/recordings/$id" params={{ id }}>
          Inspect the recording
        </Link>
      ) : (
        kind
      ),
  },
  { header: "Size", numeric: true, cell: ({ size, sha256 }) => sha256 && formatBytes(size) },
  {
    header: "SHA-256",
    cell: ({ sha256 }) =>
      sha256 ? <Hash hash={sha256} /> : <span className="muted">Still being written</span>,
  },
];

export function Findings({ run, attempt }: { run: RunDetail; attempt: Attempt }) {
  const none = (things: string) => (
    <Empty>
      {hasEnded(attempt.state)
        ? `No ${things} are stored.`
        : `The ${things} arrive when the attempt ends.`}
    </Empty>
  );
  return (
    <Columns>
      <Panel
        title="Metrics"
        actions={
          <Link to="/campaigns/$id" params={{ id: run.campaign_id }}>
            The campaign's summary
          </Link>
        }
      >
        <QuantityTable
          label="Metrics"
          noun="Metric"
          quantities={attempt.metrics}
          empty={none("metrics")}
        />
      </Panel>
      <Panel title="Artifacts">
        <DataTable
          label="Artifacts"
          rows={attempt.artifacts}
          columns={ARTIFACT_COLUMNS}
          rowKey={({ id }) => id}
          empty={none("files")}
        />
      </Panel>
    </Columns>
  );
}
