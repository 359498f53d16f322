// SPDX-License-Identifier: Apache-2.0
import { Group, Stack } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { Board, PowerWindow } from "../api/generated";
import { pairTexts } from "../format/values";
import { StateBadge, Tag } from "../ui/labels";
import { Panel } from "../ui/Panel";
import { LivePower } from "./LivePower";
import { Occupant } from "./Occupant";

export function BoardCard({ board, window }: { board: Board; window: PowerWindow | undefined }) {
  const { name } = board;
  return (
    <Panel
      title={
        <Link to="/boards/$name" params={{ name }}>
          {name}
        </Link>
      }
      note={`${board.kind} on ${board.host}`}
      actions={<StateBadge state={board.state} />}
    >
      <Stack px={14} py={10} gap={6}>
        <LivePower board={board} window={window} />
        <BoardTags board={board} />
      </Stack>
      <Occupant board={board} />
    </Panel>
  );
}

export function BoardTags({ board }: { board: Board }) {
  return (
    <Group gap={4}>
      {[...(board.virtual ? ["virtual"] : []), ...pairTexts(board.tags)].map((tag) => (
        <Tag key={tag}>{tag}</Tag>
      ))}
    </Group>
  );
}
