// SPDX-License-Identifier: Apache-2.0
import { Group, Stack, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { Board, Holder, Origin, PowerWindow } from "../api/generated";
import { formatValue } from "../format/units";
import { pairTexts } from "../format/values";
import { OriginTag, Reading, StateBadge, Tag } from "../ui/labels";
import { Panel } from "../ui/Panel";
import { Elapsed } from "../ui/times";
import classes from "./farm.module.css";
import { presentPowerW, sparklinePath } from "./power";

type Props = { board: Board; window: PowerWindow | undefined };

export function BoardCard({ board, window }: Props) {
  const tags = [...(board.virtual ? ["virtual"] : []), ...pairTexts(board.tags)];
  return (
    <Panel
      title={board.name}
      note={`${board.kind} on ${board.host}`}
      actions={<StateBadge state={board.state} />}
    >
      <Stack px={14} py={10} gap={6}>
        {board.power_origin ? (
          <Power board={board} window={window} origin={board.power_origin} />
        ) : (
          <div className={`${classes.power} muted`}>This board has no meter.</div>
        )}
        <Group gap={4}>
          {tags.map((tag) => (
            <Tag key={tag}>{tag}</Tag>
          ))}
        </Group>
      </Stack>
      <div className={classes.holder}>
        {board.holder ? (
          <HeldBy holder={board.holder} />
        ) : (
          <Text c="dimmed">{board.reason ?? "Free for the next run."}</Text>
        )}
      </div>
    </Panel>
  );
}

function Power({ board, window, origin }: Props & { origin: Origin }) {
  const power = window?.boards.find((recent) => recent.board === board.name);
  const present = window && power && board.state === "busy" ? presentPowerW(power, window) : null;
  return (
    <div className={classes.power}>
      <div style={{ width: 112 }}>
        <span className={classes.figure}>
          <Reading value={present} unit="W" />
        </span>
        <span className="muted">Power</span> <OriginTag origin={origin} />
      </div>
      <div className={classes.history}>
        <svg
          role="img"
          aria-label={`Recent power of ${board.name}`}
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
        >
          {window && power && <path d={sparklinePath(power, window)} />}
        </svg>
        {window && power
          ? `Last ${(window.end_ms - window.start_ms) / 1000} s, up to ${formatValue(Math.max(...power.power_w), "W")}`
          : "The meter is read only during a lease"}
      </div>
    </div>
  );
}

function HeldBy({ holder }: { holder: Holder }) {
  return (
    <>
      <Group justify="space-between" gap="0 8px">
        <Link to="/runs/$id" params={{ id: holder.run_id }}>
          Run {holder.run_id} of {holder.campaign_name}
        </Link>
        <span className="muted">
          {holder.owner} · <Elapsed from={holder.since} to={null} />
        </span>
      </Group>
      <Text truncate>{holder.step}</Text>
    </>
  );
}
