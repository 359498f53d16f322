// SPDX-License-Identifier: Apache-2.0
import { Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useWhyNot } from "../accounts/permissions";
import type { Recipe } from "../api/generated";
import { ActionButton } from "../ui/buttons";
import { DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { StateBadge } from "../ui/labels";
import { ErrorNotice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { BuildLink } from "./BuildLink";
import { buildQueries } from "./queries";
import { useStartBuild } from "./useStartBuild";

const STANDINGS: Record<Recipe["standing"], string> = {
  unbuilt: "Not built yet",
  stale: "Its sources or key have changed",
  current: "Up to date",
  uploaded: "An upload has its name",
};

export function RecipePanel() {
  const recipes = useQuery(buildQueries.recipes());
  const starting = useStartBuild();
  const forbidden = useWhyNot().create;
  return (
    <>
      <ErrorNotice title="The build was not started" error={starting.error} />
      <Panel
        title="From the firmware sources"
        note="A campaign builds what it needs by itself"
        actions={<Link to="/builds">All builds</Link>}
      >
        <Loaded query={recipes}>
          {(rows) => (
            <DataTable<Recipe>
              label="Recipes"
              rows={rows}
              rowKey={({ name }) => name}
              empty={<Empty>No lab host has reported firmware sources.</Empty>}
              columns={[
                { header: "Image", cell: ({ name }) => name },
                { header: "For", cell: ({ summary }) => summary },
                { header: "Standing", cell: ({ standing }) => STANDINGS[standing] },
                {
                  header: "Host",
                  cell: ({ host, online }) => (online ? host : `${host}, offline`),
                },
                {
                  header: "Last build",
                  cell: ({ build }) =>
                    build && (
                      <Group gap={8} wrap="nowrap">
                        <BuildLink build={build} />
                        <StateBadge state={build.state} />
                      </Group>
                    ),
                },
                {
                  header: "Action",
                  cell: ({ name }) => (
                    <ActionButton
                      variant="default"
                      size="compact-xs"
                      aria-label={`Build ${name}`}
                      whyNot={forbidden}
                      loading={starting.isPending && starting.variables.image === name}
                      onClick={() => starting.mutate({ image: name })}
                    >
                      Build
                    </ActionButton>
                  ),
                },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </>
  );
}
