// SPDX-License-Identifier: Apache-2.0
import type { Artifact, EventLink, EventsView as View } from "../api/generated";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Panel } from "../ui/Panel";
import { KeptRecording } from "./KeptRecording";

/** `artifacts` are those of the attempt that kept the view. */
export function EventsView({ view, artifacts }: { view: View; artifacts: Artifact[] }) {
  const columns: Column<EventLink>[] = [
    { header: "What happened", cell: ({ text }) => text },
    {
      header: "Event",
      cell: ({ recording, event }) => (
        <KeptRecording name={recording} artifacts={artifacts} search={{ event }}>
          {recording}, event {event}
        </KeptRecording>
      ),
    },
    { header: "Driver source", cell: ({ source }) => source && <code>{source}</code> },
  ];
  return (
    <Panel title={view.title} note={view.note}>
      <DataTable
        label={view.title}
        rows={view.rows}
        columns={columns}
        empty={<Empty>No event is listed.</Empty>}
      />
    </Panel>
  );
}
