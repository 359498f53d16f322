// SPDX-License-Identifier: Apache-2.0
import { Group, NativeSelect } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { RunsViewOutput } from "../api/generated";
import { queries } from "../api/queries";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { nearest, valuesOf } from "./choosing";
import { KeptViews, viewFilesOf } from "./KeptViews";
import classes from "./views.module.css";

type Props = { view: RunsViewOutput; runId: number | undefined; onChoose: (runId: number) => void };

export function RunsView({ view: { title, factors, choices }, runId, onChoose }: Props) {
  const chosen = choices.find(({ run_id }) => run_id === runId) ?? choices[0];
  const id = chosen?.run_id ?? 0;
  const query = useQuery({ ...queries.run(id), placeholderData: keepPreviousData });
  const attempt = query.data?.attempts.at(-1);
  const files = viewFilesOf(attempt);
  if (!chosen) return null;
  return (
    <div className={classes.chooser}>
      <Panel
        title={title}
        actions={
          <Link to="/runs/$id" params={{ id }}>
            Open run {id}
          </Link>
        }
      >
        {factors.length > 0 && (
          <Group gap={12} px={14} py={10} align="flex-end">
            {factors.map((name, factor) => (
              <NativeSelect
                key={name}
                size="xs"
                miw={130}
                label={name}
                data={valuesOf(choices, factor)}
                value={chosen.values[factor]}
                onChange={({ target }) =>
                  onChoose(nearest(choices, chosen, factor, target.value).run_id)
                }
              />
            ))}
          </Group>
        )}
        <Loaded query={query}>
          {() => files.length === 0 && <Empty>No views of this run are stored.</Empty>}
        </Loaded>
      </Panel>
      <KeptViews attempt={attempt} />
    </div>
  );
}
