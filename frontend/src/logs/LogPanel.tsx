// SPDX-License-Identifier: Apache-2.0
import { NativeSelect, Stack } from "@mantine/core";
import { useMemo } from "react";
import { formatCount } from "../format/units";
import { oneOf } from "../shell/search";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { type Jumping, LogLines } from "./LogLines";
import { LOG_SOURCES, type LogSource } from "./sources";
import { isCutShort, useLog } from "./useLog";

type Props = Jumping & {
  logId: number;
  /** Whether each line says which board it came from. */
  nameBoards: boolean;
  source: LogSource | undefined;
  onSourceChange: (source: LogSource | undefined) => void;
};

/** Fills the height that its parent gives it. */
export function LogPanel({ logId, nameBoards, source, onSourceChange, ...jumping }: Props) {
  const log = useLog(logId);
  const all = log.data?.lines;
  const lines = useMemo(
    () => (source ? all?.filter((line) => line.source === source) : all) ?? [],
    [all, source],
  );
  const rest = log.data && isCutShort(log.data) ? ". Download the log for the rest." : "";
  const hint = jumping.onJump && !rest ? ". Click one to find it in the trace" : "";
  return (
    <Panel
      title="Log"
      note={all && formatCount(lines.length, "line") + rest + hint}
      actions={
        <NativeSelect
          size="xs"
          aria-label="Filter by source"
          data={[{ value: "", label: "Every source" }, ...LOG_SOURCES]}
          value={source ?? ""}
          onChange={(event) => onSourceChange(oneOf(LOG_SOURCES)(event.target.value))}
        />
      }
    >
      <Stack flex={1} gap={0}>
        <Loaded query={log}>
          {() =>
            lines.length > 0 ? (
              <LogLines key={source} lines={lines} nameBoards={nameBoards} {...jumping} />
            ) : (
              <Empty>Nothing has come from {source ?? "this job"}.</Empty>
            )
          }
        </Loaded>
      </Stack>
    </Panel>
  );
}
