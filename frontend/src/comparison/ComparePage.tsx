// SPDX-License-Identifier: Apache-2.0
import { Button, Checkbox, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { ArrowLeftRight, Layers } from "lucide-react";
import { api, unwrap, withTuples } from "../api/client";
import type { Dataset } from "../api/generated";
import { liveKey, queries } from "../api/queries";
import { SettledNumber } from "../forms/settled";
import { useRunOverlay } from "../overlays/useRunOverlay";
import { IconButton } from "../ui/buttons";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { Siblings } from "./Siblings";
import { SideBySide } from "./SideBySide";

const route = getRouteApi("/lab/runs/compare");

/** The two runs, which may be of different campaigns, or else another lab's in an imported item. */
function usePair(runs: number[], item: number | undefined) {
  return useQuery({
    queryKey: liveKey(item ? "reports" : "runs", null, "pair", runs, item),
    enabled: runs.length === 2,
    async queryFn({ client }) {
      const campaignOf = async (id: number) =>
        (await client.ensureQueryData(queries.run(id))).campaign_id;
      const source = item
        ? { item }
        : { campaigns: [...new Set(await Promise.all(runs.map(campaignOf)))] };
      return unwrap(withTuples<Dataset>(api.POST("/api/results/runs", { body: { source, runs } })));
    },
  });
}

export function ComparePage() {
  const { runs: asked = [], item, all = false } = route.useSearch();
  const navigate = route.useNavigate();
  const runs = asked.slice(0, 2);
  const pair = usePair(runs, item);
  const overlaying = useRunOverlay();
  const show = (runs: number[], all: boolean) =>
    navigate({ search: { runs, item, all: all || undefined }, resetScroll: false });
  const onBoards = !item && pair.data?.runs.every(({ factors }) => factors.board);

  const runField = (side: number, label: string) => (
    <SettledNumber
      label={label}
      value={runs[side] ?? null}
      takes={(id) => Number.isInteger(id) && id > 0 && id < 1e9 && id !== runs[1 - side]}
      wanted="Give another run's number."
      onSettle={(id) =>
        show(id === null ? runs.toSpliced(side, 1) : runs.toSpliced(side, 1, id), all)
      }
    />
  );

  return (
    <Page
      title={runs.length === 2 ? `Run ${runs[0]} beside run ${runs[1]}` : "Compare two runs"}
      trail={item ? <Link to="/reports">Reports</Link> : <Link to="/campaigns">Campaigns</Link>}
      summary={item ? "Another lab's runs" : "Single runs, so a change has no interval."}
      actions={
        onBoards && (
          <Button
            variant="default"
            leftSection={<Layers />}
            loading={overlaying.isPending}
            onClick={() => overlaying.mutate(runs)}
          >
            Overlay their traces
          </Button>
        )
      }
    >
      <ErrorNotice title="These runs cannot be overlaid" error={overlaying.error} />
      <Group gap={6} align="flex-end">
        {runField(0, "Run")}
        <IconButton label="Swap the runs" onClick={() => show(runs.toReversed(), all)}>
          <ArrowLeftRight />
        </IconButton>
        {runField(1, "Beside run")}
        <Checkbox
          size="xs"
          m="0 0 7px 12px"
          label="Show what is the same too"
          checked={all}
          onChange={({ target }) => show(runs, target.checked)}
        />
      </Group>
      {runs.length < 2 ? (
        <Panel>
          {runs[0] && !item ? (
            <Siblings runId={runs[0]} />
          ) : (
            <Empty>Give two runs' numbers, or choose two in a campaign's list.</Empty>
          )}
        </Panel>
      ) : (
        <Loaded query={pair}>
          {(data) => {
            const [a, b] = runs.map((wanted) => data.runs.find(({ id }) => id === wanted));
            if (!a || !b)
              return <ErrorNotice error={`Run ${runs[a ? 1 : 0]} is not among these runs.`} />;
            return <SideBySide a={a} b={b} data={data} foreign={!!item} all={all} />;
          }}
        </Loaded>
      )}
    </Page>
  );
}
