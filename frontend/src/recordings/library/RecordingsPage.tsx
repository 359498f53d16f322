// SPDX-License-Identifier: Apache-2.0
import { Button, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { Columns2 } from "lucide-react";
import { useWhyNot } from "../../accounts/permissions";
import type { RecordingListing } from "../../api/generated";
import { queries } from "../../api/queries";
import { BuildIntoImage } from "../../builds/BuildIntoImage";
import { choiceColumn } from "../../overlays/buttons";
import { useAddress } from "../../shell/useAddress";
import { ActionButton, ButtonLink } from "../../ui/buttons";
import { type Column, DataTable } from "../../ui/DataTable";
import { Empty } from "../../ui/Empty";
import { Loaded } from "../../ui/Loaded";
import { LoadedRows } from "../../ui/LoadedRows";
import { Page } from "../../ui/Page";
import { Panel } from "../../ui/Panel";
import { recordingQueries } from "../queries";
import { RECORDING_COLUMNS } from "./columns";
import { RecordingActions } from "./RecordingActions";
import { UploadPanel } from "./UploadPanel";

const route = getRouteApi("/lab/recordings");

export function RecordingsPage() {
  const navigate = route.useNavigate();
  const { view, go, move } = useAddress(route.useSearch(), navigate);
  const { page = 1, chosen = [] } = view;
  const recordings = useQuery(recordingQueries.list(page));
  const limits = useQuery(queries.importLimits());
  const mayUpload = !useWhyNot().create;
  const choose = (ids: number[]) => move({ chosen: ids.length > 0 ? ids : undefined });
  const [id = 0, other = 0] = chosen;

  const columns: Column<RecordingListing>[] = [
    choiceColumn<RecordingListing>(
      "Choose",
      chosen,
      choose,
      ({ name }) => name,
      ({ summary }) => summary !== null,
    ),
    ...RECORDING_COLUMNS,
    {
      header: "Actions",
      narrow: true,
      cell: (listing) => (
        <Group gap={6} wrap="nowrap">
          <RecordingActions
            inRow
            listing={listing}
            onDeleted={() => choose(chosen.filter((id) => id !== listing.id))}
          />
        </Group>
      ),
    },
  ];
  const comparing = (
    <>
      {chosen.length > 0 && (
        <Button variant="default" onClick={() => choose([])}>
          Clear {chosen.length} chosen
        </Button>
      )}
      <BuildIntoImage
        source={{ recordings: chosen }}
        whyNot={chosen.length > 0 ? undefined : "Choose recordings that the lab has signed."}
      />
      <ActionButton
        variant={chosen.length === 2 ? "filled" : "default"}
        leftSection={<Columns2 />}
        whyNot={chosen.length === 2 ? undefined : "Choose two recordings. The first is A."}
        onClick={() =>
          navigate({ to: "/recordings/$id/diff/$other", params: { id, other }, search: {} })
        }
      >
        Compare
      </ActionButton>
    </>
  );
  return (
    <Page
      title="Recordings"
      summary="What drivers said to their devices"
      actions={
        <ButtonLink variant="default" to="/recordings/maps">
          Register maps
        </ButtonLink>
      }
    >
      {mayUpload && <Loaded query={limits}>{(limits) => <UploadPanel limits={limits} />}</Loaded>}
      <Panel title="Runs' recordings and uploads" note="Newest first" actions={comparing}>
        <LoadedRows query={recordings} page={page} onPage={(page) => go({ page })}>
          {(rows) => (
            <DataTable
              {...{ rows, columns }}
              label="Recordings"
              rowKey={({ id }) => id}
              empty={
                <Empty>Recordings that runs keep, and those you upload, are listed here.</Empty>
              }
            />
          )}
        </LoadedRows>
      </Panel>
    </Page>
  );
}
