// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { ImportLimits } from "../api/generated";
import { queries } from "../api/queries";
import { formatBytes } from "../format/units";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Columns } from "../ui/Panel";
import { FileDrop } from "./FileDrop";
import { Review } from "./Review";
import { useUpload } from "./useUpload";

export function ImportPage() {
  return (
    <Page
      title="Import a trace"
      trail={
        <Link to="/traces" activeOptions={{ exact: true }}>
          Traces
        </Link>
      }
    >
      <Loaded query={useQuery(queries.importLimits())}>
        {(limits) => <Import limits={limits} />}
      </Loaded>
    </Page>
  );
}

function Import({ limits }: { limits: Required<ImportLimits> }) {
  const samples = useUpload(limits.upload_bytes);
  const marks = useUpload(Math.min(limits.marks_bytes, limits.upload_bytes));
  const sizes = `${formatBytes(limits.upload_bytes)}, or ${formatBytes(limits.unpacked_bytes)} unpacked`;
  return (
    <>
      <Columns>
        <FileDrop
          noun="file"
          hint={`Any table of readings, or a meter's own file. At most ${sizes}.`}
          upload={samples}
        />
        <FileDrop
          noun="marks file"
          hint="Optional. A table of windows, each with a start and an end, which become phases."
          upload={marks}
        />
      </Columns>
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
