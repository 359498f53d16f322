// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";
import type { Artifact, EventLink, EventsView as View } from "../api/generated";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Panel } from "../ui/Panel";

/** `artifacts` are those of the attempt that kept the view. */
export function EventsView({ view, artifacts }: { view: View; artifacts: Artifact[] }) {
  const columns: Column<EventLink>[] = [
    { header: "What happened", cell: ({ text }) => text },
    {
      header: "Event",
      cell: ({ recording, event }) => {
        const kept = artifacts.find(({ kind, name }) => kind === "recording" && name === recording);
        const place = `${recording}, event ${event}`;
        if (!kept) return <span className="muted">{place} (not stored)</span>;
        return (
          <Link to="/recordings/$id" params={{ id: kept.id }} search={{ event }}>
            {place}
          </Link>
        );
      },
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
