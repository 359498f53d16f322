// SPDX-License-Identifier: Apache-2.0

import type { UseQueryResult } from "@tanstack/react-query";
import type { Measurement, TraceHeader } from "../api/generated";
import { formatCount, formatNs } from "../format/units";
import type { Navigator } from "../timeline/navigator";
import { SelectionBar } from "../timeline/SelectionBar";
import { ActionButton } from "../ui/buttons";
import { LoadedFigures } from "../ui/LoadedFigures";
import { OriginTag } from "../ui/labels";
import { Panel } from "../ui/Panel";
import type { Baseline } from "./address";
import { Caveats } from "./figureColumns";
import { measurandsOf } from "./figures";
import { RailTable } from "./RailTable";

type Props = {
  header: TraceHeader;
  measured: UseQueryResult<Measurement>;
  navigator: Navigator;
  onIdleChange: (idle: Baseline) => void;
};

/** Exact figures for the selection, or else for what is in view: from samples, not the drawing. */
export function RangePanel({ header, measured, navigator, onIdleChange }: Props) {
  const { selection } = navigator;
  const found = measured.data;
  const title = selection ? "Selection" : "Visible range";
  return (
    <Panel
      title={title}
      note={
        <>
          <OriginTag origin={header.origin} />
          &ensp;{found?.name && `The phase ${found.name}: `}
          {found && `${formatNs(found.duration_ns)}, ${formatCount(found.samples, "sample")}`}
        </>
      }
      actions={
        <>
          <SelectionBar navigator={navigator} />
          {selection && measurandsOf(header).has("power") && (
            <ActionButton
              variant="default"
              whyNot={found?.refusal ?? undefined}
              onClick={() => onIdleChange(selection)}
            >
              Use as idle
            </ActionButton>
          )}
        </>
      }
    >
      <LoadedFigures query={measured}>
        {(found) => (
          <>
            <RailTable label={title} header={header} found={found} />
            <Caveats idle={found.idle} warnings={found.warnings} />
          </>
        )}
      </LoadedFigures>
    </Panel>
  );
}
