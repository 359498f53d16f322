// SPDX-License-Identifier: Apache-2.0
import type { CampaignDetail, Verdict } from "../api/generated";
import { hasEnded } from "../api/states";
import { QuantityTable } from "../results/QuantityTable";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Badge, QuantityText } from "../ui/labels";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";

const VERDICT_COLUMNS: Column<Verdict>[] = [
  { header: "Figure", cell: ({ figure }) => <code>{figure}</code> },
  { header: "Must be", cell: ({ requirement }) => requirement },
  {
    header: "Is",
    numeric: true,
    cell: ({ actual }) => (actual ? <QuantityText quantity={actual} /> : "missing"),
  },
  {
    header: "Verdict",
    cell: ({ holds }) => <Badge tone={holds ? "good" : "bad"}>{holds ? "holds" : "broken"}</Badge>,
  },
];

export function Verdicts({ campaign }: { campaign: CampaignDetail }) {
  const { verdicts, summary_error } = campaign;
  const held = verdicts.filter((verdict) => verdict.holds).length;
  return (
    <>
      {summary_error && (
        <Notice tone="bad" title="The experiment could not summarize the runs">
          <pre>{summary_error}</pre>
        </Notice>
      )}
      {verdicts.length > 0 && (
        <Panel title="Expectations" note={`${held} of ${verdicts.length} hold`}>
          <DataTable label="Expectations" rows={verdicts} columns={VERDICT_COLUMNS} />
        </Panel>
      )}
    </>
  );
}

export function CampaignSummary({ campaign }: { campaign: CampaignDetail }) {
  return (
    <Panel
      title="Summary"
      note={hasEnded(campaign.state) && "As the campaign ended. Later exclusions do not change it."}
    >
      <QuantityTable
        label="Summary"
        noun="Figure"
        quantities={campaign.summary}
        empty={
          <Empty>
            {hasEnded(campaign.state)
              ? "This campaign gave no figures."
              : "Figures, plots and verdicts appear once every run has ended."}
          </Empty>
        }
      />
    </Panel>
  );
}
