// SPDX-License-Identifier: Apache-2.0
import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api } from "../api/client";
import type { ClaimOutput, System } from "../api/generated";
import { liveKey, read } from "../api/queries";
import { RunTemplate } from "../launch/RunTemplate";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { QuantityText, StateBadge } from "../ui/labels";
import { Page } from "../ui/Page";
import { Columns, Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import classes from "./systems.module.css";

const systemsQuery = read(liveKey(["catalog", "campaigns"], null, "systems"), () =>
  api.GET("/api/systems"),
);

export function SystemsPage() {
  return (
    <Page title="Systems" summary="Published research that runs in this lab">
      <Loaded query={useQuery(systemsQuery)}>
        {(systems) =>
          systems.length > 0 ? (
            systems.map((system) => <SystemPanel key={system.name} system={system} />)
          ) : (
            <Panel>
              <Empty>Workers bring these, and none has offered any yet.</Empty>
            </Panel>
          )
        }
      </Loaded>
    </Page>
  );
}

function SystemPanel({ system }: { system: System }) {
  const { title, summary, paper, campaign, check, takes, claims } = system;
  return (
    <Panel
      title={title}
      note={`${takes}, once its images are built`}
      actions={
        <>
          <RunTemplate name={check} label="Quick check" />
          <RunTemplate name={campaign} label="Run" primary />
        </>
      }
    >
      <div className={classes.system}>
        <Columns>
          <div className={classes.about}>
            <Text>{summary}</Text>
            <Text c="dimmed" size="xs" mt={6}>
              {paper}
            </Text>
          </div>
          <DataTable label={`Results of ${title}`} rows={claims} columns={columnsOf(system)} />
        </Columns>
      </div>
    </Panel>
  );
}

function columnsOf({ results, campaign }: System): Column<ClaimOutput>[] {
  function ours(claim: ClaimOutput) {
    const result = results[claim.figure];
    const template = claim.campaign ?? campaign;
    if (!result) {
      return (
        <Link to="/campaigns/new" search={{ template }}>
          No result of {template} yet
        </Link>
      );
    }
    return (
      <>
        <QuantityText quantity={result.quantity} />{" "}
        {result.state !== "passed" && <StateBadge state={result.state} />}
        <div className={classes.when}>
          <Link to="/campaigns/$id" params={{ id: result.campaign_id }}>
            <Moment at={result.finished_at} />
          </Link>
        </div>
      </>
    );
  }
  return [
    { header: "Figure", cell: ({ label }) => label },
    { header: "Latest in this lab", cell: ours },
    { header: "In the paper", cell: ({ paper }) => paper },
  ];
}
