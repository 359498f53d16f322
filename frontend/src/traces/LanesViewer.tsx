// SPDX-License-Identifier: Apache-2.0
import { Stack } from "@mantine/core";
import type { Address } from "../shell/useAddress";
import type { TimelineView } from "../timeline/address";
import { IntervalPanel } from "../timeline/intervals/IntervalPanel";
import { extentOf } from "../timeline/intervals/model";
import { navigatorOf } from "../timeline/navigator";
import { SelectionBar } from "../timeline/SelectionBar";
import { TimelinePanel } from "../timeline/TimelinePanel";
import { minSpanAt } from "../timeline/viewport";
import { useIntervals } from "./companions";

const A_SECOND = { start: 0, end: 1e9 };

type Props = { lanesId: number; board: string; address: Address<TimelineView> };

/** The lanes of a board that has no meter, and so no trace to put them under. */
export function LanesViewer({ lanesId, board, address }: Props) {
  const query = useIntervals(lanesId);
  const intervals = query.data;
  const extent = (intervals && extentOf(intervals)) ?? A_SECOND;
  const navigator = navigatorOf(address, { extent, minSpan: minSpanAt(null), growing: false });
  const { range } = navigator;
  return (
    <Stack gap={12}>
      <TimelinePanel
        title={`Lanes of ${board}`}
        actions={<SelectionBar navigator={navigator} />}
        footer="This board has no power trace."
        scene={{ lanes: [], range, intervals, whole: undefined, colorsOf: () => [], gaps: [] }}
        {...{ query, address, navigator }}
      />
      {intervals && <IntervalPanel {...{ intervals, navigator }} />}
    </Stack>
  );
}
