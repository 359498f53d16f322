// SPDX-License-Identifier: Apache-2.0
import { Group, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { hasStatus } from "../api/errors";
import type { Board } from "../api/generated";
import { queries } from "../api/queries";
import { formatCount } from "../format/units";
import { ButtonLink } from "../ui/buttons";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { ErrorNotice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { BoardCard } from "./BoardCard";
import classes from "./farm.module.css";
import { useRecentPower } from "./LivePower";

export function Farm() {
  const boards = useQuery(queries.boards());
  const idle = boards.data?.filter((board) => board.state === "idle").length;
  return (
    <Stack gap={12} mt={6}>
      <Group gap={10}>
        <Title order={2} size={16}>
          Boards
        </Title>
        <Text c="dimmed">
          {boards.data && `${formatCount(boards.data.length, "board")}, ${idle} idle`}
        </Text>
        <ButtonLink to="/add-board" variant="default" leftSection={<Plus />} ml="auto">
          Add a board
        </ButtonLink>
      </Group>
      <Loaded query={boards}>{(rows) => <Boards boards={rows} />}</Loaded>
    </Stack>
  );
}

function Boards({ boards }: { boards: Board[] }) {
  const power = useRecentPower();
  if (boards.length === 0) {
    return (
      <Panel>
        <Empty>
          No lab host has reported a board. <code>boardyard doctor</code> says what is missing.
        </Empty>
      </Panel>
    );
  }
  return (
    <>
      {!hasStatus(power.error, null) && (
        <ErrorNotice
          title="Live power is not available"
          error={power.error}
          onRetry={power.refetch}
        />
      )}
      <div className={classes.boards}>
        {boards.map((board) => (
          <BoardCard key={board.name} board={board} window={power.error ? undefined : power.data} />
        ))}
      </div>
    </>
  );
}
