// SPDX-License-Identifier: Apache-2.0
import { Button } from "@mantine/core";
import { useQueryClient } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useWhyNot } from "../accounts/permissions";
import { api, downloads, unwrap } from "../api/client";
import type { TraceListing } from "../api/generated";
import { liveKey } from "../api/queries";
import { ConfirmButton } from "../ui/ConfirmButton";

type Props = { trace: TraceListing; onDeleted: () => unknown; inRow?: boolean };

/** What can be done with an import, and not with a run's trace. */
export function ImportActions({ trace, onDeleted, inRow }: Props) {
  const { id, name, source_sha256, importer } = trace;
  const whyNot = useWhyNot();
  const queryClient = useQueryClient();
  async function remove() {
    await unwrap(
      api.DELETE("/api/traces/{artifact_id}", { params: { path: { artifact_id: id } } }),
    );
    await onDeleted();
    await queryClient.invalidateQueries({ queryKey: liveKey("traces", null, "list") });
  }
  const look = inRow ? { size: "compact-xs", fz: "xs", h: 24 } : {};
  return (
    <>
      {source_sha256 && (
        <Button
          {...look}
          component="a"
          variant="default"
          href={downloads.blob(source_sha256)}
          download={name}
          leftSection={inRow ? undefined : <Download />}
        >
          Original
        </Button>
      )}
      <ConfirmButton
        {...look}
        label="Delete"
        question={`Delete ${name}?`}
        consequence="Links to this trace stop working. To get it back, import the file again."
        whyNot={whyNot.change(importer)}
        action={remove}
      />
    </>
  );
}
