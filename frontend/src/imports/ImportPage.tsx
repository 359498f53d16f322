// SPDX-License-Identifier: Apache-2.0
import { useWindowEvent } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useWhyNot } from "../accounts/permissions";
import type { ImportLimits } from "../api/generated";
import { queries } from "../api/queries";
import { formatBytes } from "../format/units";
import { TracesTrail } from "../traces/TracesTrail";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Columns, Panel } from "../ui/Panel";
import { FileDrop } from "./FileDrop";
import { Review } from "./Review";
import { useUpload } from "./useUpload";

const KINDS: [string, string][] = [
  [
    "Tables",
    "Text or Parquet with columns of time, current, voltage or power. You can correct how each is read before importing.",
  ],
  [
    "Meters' files",
    "Joulescope JLS, Otii projects, LPM01A captures, tegrastats logs, and the CSV of Monsoon, PPK2, Keysight, Keithley and SmartPower3.",
  ],
  [
    "Marks",
    "A table with the columns name, start (s), end (s) and operations, on the clock of the file's times.",
  ],
];

export function ImportPage() {
  const whyNot = useWhyNot().create;
  return (
    <Page title="Import a trace" trail={<TracesTrail />}>
      <Loaded query={useQuery(queries.importLimits())}>
        {(limits) => (whyNot ? <Notice tone="warn">{whyNot}</Notice> : <Import limits={limits} />)}
      </Loaded>
    </Page>
  );
}

function Import({ limits }: { limits: Required<ImportLimits> }) {
  const samples = useUpload(limits.upload_bytes);
  const marks = useUpload(Math.min(limits.marks_bytes, limits.upload_bytes));
  // A file that misses its box must not take the browser away from the page.
  useWindowEvent("dragover", (event) => event.preventDefault());
  useWindowEvent("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (file && !event.defaultPrevented && !samples.file) samples.start(file);
    if (file) event.preventDefault();
  });
  const sizes = `${formatBytes(limits.upload_bytes)}, or ${formatBytes(limits.unpacked_bytes)} unpacked`;
  return (
    <>
      <Columns>
        <FileDrop noun="file" hint={`At most ${sizes}.`} upload={samples} />
        <FileDrop noun="marks file" hint="Optional. Its windows become phases." upload={marks} />
      </Columns>
      {!samples.file && (
        <Panel title="What can be imported">
          <Facts facts={KINDS} />
        </Panel>
      )}
      {samples.file && samples.sha256 && (
        <Review
          key={samples.sha256}
          files={{ blob: samples.sha256, name: samples.file.name, marks_blob: marks.sha256 }}
          whyNotYet={
            marks.file && !marks.sha256 ? "The marks file has not been uploaded." : undefined
          }
        />
      )}
    </>
  );
}
