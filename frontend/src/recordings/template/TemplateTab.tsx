// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { type Column, DataTable } from "../../ui/DataTable";
import { Empty } from "../../ui/Empty";
import { Loaded } from "../../ui/Loaded";
import { Badge } from "../../ui/labels";
import { Columns, Panel } from "../../ui/Panel";
import { EventLink, useInspection } from "../inspection";
import { BufferTable } from "../memory/BufferTable";
import { recordingQueries } from "../queries";
import type { Template, Variable } from "../types";
import { sourceText } from "../words";
import { Uses } from "./variables";

const PARAMETERS: Column<Variable>[] = [
  { header: "Name", cell: ({ name }) => <code>{name}</code> },
  {
    header: "Recorded",
    cell: ({ recorded }) => <code title={String(BigInt(recorded))}>{recorded}</code>,
  },
  { header: "Used by", cell: (variable) => <Uses variable={variable} /> },
];

const RESULTS = PARAMETERS.toSpliced(1, 0, {
  header: "From",
  cell: ({ event }) => event !== null && <EventLink index={event} />,
});

const CONSTRAINTS: Column<Template["constraints"][number]>[] = [
  { header: "Constraint", cell: ({ text }) => <code>{text}</code> },
  {
    header: "As recorded",
    cell: ({ holds }) => <Badge tone={holds ? "good" : "bad"}>{holds ? "holds" : "fails"}</Badge>,
  },
  { header: "Depends on", cell: ({ depends_on }) => <code>{depends_on.join(", ")}</code> },
  { header: "Source", cell: ({ source }) => <code className="muted">{sourceText(source)}</code> },
];

export function TemplateTab() {
  const template = useQuery(recordingQueries.template(useInspection().id));
  const none = <Empty>It has none.</Empty>;
  return (
    <Loaded query={template}>
      {({ parameters, constraints, results, buffers }) => (
        <Columns>
          <Panel title="Parameters" note="What the caller gives">
            <DataTable label="Parameters" rows={parameters} columns={PARAMETERS} empty={none} />
          </Panel>
          <Panel title="Constraints" note="The template is chosen only if all hold">
            <DataTable label="Constraints" rows={constraints} columns={CONSTRAINTS} empty={none} />
          </Panel>
          <Panel title="Results" note="What events yield">
            <DataTable label="Results" rows={results} columns={RESULTS} empty={none} />
          </Panel>
          {buffers.length > 0 && (
            <Panel title="Inputs and outputs">
              <BufferTable label="Inputs and outputs" buffers={buffers} />
            </Panel>
          )}
        </Columns>
      )}
    </Loaded>
  );
}
