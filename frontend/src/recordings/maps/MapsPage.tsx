// SPDX-License-Identifier: Apache-2.0
import { FileButton } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Upload } from "lucide-react";
import { useRef } from "react";
import { useWhyNot } from "../../accounts/permissions";
import { api, unwrap } from "../../api/client";
import type { DeviceListing } from "../../api/generated";
import { queries } from "../../api/queries";
import { uploadBlob } from "../../api/upload";
import { formatNumber } from "../../format/units";
import { whyRefused } from "../../imports/useUpload";
import { ActionButton } from "../../ui/buttons";
import { ConfirmButton } from "../../ui/ConfirmButton";
import { type Column, DataTable } from "../../ui/DataTable";
import { Loaded } from "../../ui/Loaded";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Panel } from "../../ui/Panel";
import { recordingQueries } from "../queries";
import { RecordingsTrail } from "../RecordingsTrail";

const BLOCKS_NAMED = 6;

function blocksText(blocks: string[]): string {
  const more = blocks.length - BLOCKS_NAMED;
  return blocks.slice(0, BLOCKS_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

const COLUMNS: Column<DeviceListing>[] = [
  {
    header: "Device",
    cell: ({ name }) => (
      <Link to="/recordings/maps/$name" params={{ name }}>
        {name}
      </Link>
    ),
  },
  { header: "Title", cell: ({ title }) => title },
  { header: "Blocks", cell: ({ blocks }) => <code>{blocksText(blocks)}</code> },
  { header: "Registers", numeric: true, cell: ({ registers }) => formatNumber(registers) },
  {
    header: "Added by",
    cell: ({ importer }) => importer ?? <span className="muted">built in</span>,
  },
];

export function MapsPage() {
  const whyNot = useWhyNot();
  const queryClient = useQueryClient();
  const devices = useQuery(recordingQueries.devices());
  const forgetChoice = useRef<() => void>(null);
  const adding = useMutation({
    async mutationFn(file: File) {
      const { upload_bytes } = await queryClient.ensureQueryData(queries.importLimits());
      const refusal = whyRefused(file, upload_bytes);
      if (refusal) throw new Error(refusal);
      const { sha256: blob } = await uploadBlob(file, () => {});
      return unwrap(api.POST("/api/devices", { body: { blob, name: file.name } }));
    },
    onSuccess: () => devices.refetch(),
    onSettled: () => forgetChoice.current?.(),
  });
  async function remove(name: string) {
    await unwrap(api.DELETE("/api/devices/{name}", { params: { path: { name } } }));
    adding.reset();
    await devices.refetch();
  }
  const removal: Column<DeviceListing> = {
    header: "Actions",
    narrow: true,
    cell: ({ name, built_in, importer }) =>
      !built_in && (
        <ConfirmButton
          size="compact-xs"
          label="Delete"
          question={`Delete the map of ${name}?`}
          consequence="Its recordings stay, and show offsets in place of names."
          whyNot={whyNot.change(importer)}
          action={() => remove(name)}
        />
      ),
  };

  return (
    <Page
      title="Register maps"
      trail={<RecordingsTrail />}
      summary="They give a recording's registers their names and bit fields"
      actions={
        <FileButton resetRef={forgetChoice} onChange={(file) => file && adding.mutate(file)}>
          {({ onClick }) => (
            <ActionButton
              leftSection={<Upload />}
              loading={adding.isPending}
              whyNot={whyNot.create}
              onClick={onClick}
            >
              Add from CMSIS-SVD
            </ActionButton>
          )}
        </FileButton>
      }
    >
      <ErrorNotice title={`${adding.variables?.name} was not added`} error={adding.error} />
      {adding.data && (
        <Notice tone="good">
          Added {adding.data.name}. To read a log with it, give <code>{adding.data.name}</code>{" "}
          under “What lies where” as you upload.
        </Notice>
      )}
      <Panel>
        <Loaded query={devices}>
          {(rows) => (
            <DataTable
              label="Register maps"
              rows={rows}
              columns={[...COLUMNS, removal]}
              rowKey={({ name }) => name}
            />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
