// SPDX-License-Identifier: Apache-2.0
import { Button } from "@mantine/core";
import { useQueryClient } from "@tanstack/react-query";
import { useWhyNot } from "../../accounts/permissions";
import { api, downloads, unwrap } from "../../api/client";
import type { RecordingListing } from "../../api/generated";
import { liveKey } from "../../api/queries";
import { ConfirmButton } from "../../ui/ConfirmButton";

type Props = { listing: RecordingListing; onDeleted: () => unknown; inRow?: boolean };

export function RecordingActions({
  listing: { id, name, run, importer },
  onDeleted,
  inRow,
}: Props) {
  const whyNot = useWhyNot();
  const queryClient = useQueryClient();
  async function remove() {
    const params = { path: { recording_id: id } };
    await unwrap(api.DELETE("/api/recordings/{recording_id}", { params }));
    await onDeleted();
    await queryClient.invalidateQueries({ queryKey: liveKey("recordings", null) });
  }
  const look = inRow ? { size: "compact-xs", fz: "xs", h: 24 } : {};
  return (
    <>
      <Button
        {...look}
        component="a"
        variant="default"
        title="As a .rec file"
        href={downloads.artifact(id)}
        download
      >
        Download
      </Button>
      {!run && (
        <ConfirmButton
          {...look}
          label="Delete"
          question={`Delete ${name}?`}
          consequence="Links to its events stop working. To get it back, upload the file again."
          whyNot={whyNot.change(importer)}
          action={remove}
        />
      )}
    </>
  );
}
