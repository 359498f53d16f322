// SPDX-License-Identifier: Apache-2.0
import { Radio, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { downloads, type ExportFormat, startDownload } from "../api/client";
import { formatNs } from "../format/units";
import type { Navigator } from "../timeline/navigator";
import { spanOf } from "../timeline/viewport";
import { ExportPopover } from "../ui/ExportPopover";

const FORMATS: Record<ExportFormat, [name: string, use: string]> = {
  csv: ["CSV", "For spreadsheets and scripts"],
  parquet: ["Parquet", "For pandas, Polars and DuckDB"],
  jls: ["JLS", "For the Joulescope UI"],
  perfetto: ["Perfetto trace", "For the Perfetto UI, with phases and lanes"],
};

export function ExportMenu({ traceId, navigator }: { traceId: number; navigator: Navigator }) {
  const [opened, setOpened] = useState(false);
  const [chosen, setChosen] = useState<string>();
  const ranges = {
    "Whole trace": navigator.limits.extent,
    "Visible range": navigator.range,
    Selection: navigator.selection,
  };
  const scope = (chosen ??
    (navigator.selection ? "Selection" : "Visible range")) as keyof typeof ranges;
  const range = scope === "Whole trace" ? null : ranges[scope];
  const exporting = useMutation({
    mutationFn: (format: ExportFormat) => startDownload(downloads.trace(traceId, format, range)),
    onSuccess: () => setOpened(false),
  });

  function show(opened: boolean) {
    setChosen(undefined);
    exporting.reset();
    setOpened(opened);
  }

  return (
    <ExportPopover
      label="Export"
      opened={opened}
      error={exporting.error}
      formats={FORMATS}
      onOpenedChange={show}
      onChoose={exporting.mutate}
    >
      <Radio.Group label="Every sample of" p={10} pt={6} value={scope} onChange={setChosen}>
        <Stack gap={8} mt={6}>
          {Object.entries(ranges).map(([name, span]) => (
            <Radio
              key={name}
              size="xs"
              value={name}
              disabled={!span}
              label={span ? `${name}, ${formatNs(spanOf(span))}` : `${name}: none yet`}
            />
          ))}
        </Stack>
      </Radio.Group>
    </ExportPopover>
  );
}
