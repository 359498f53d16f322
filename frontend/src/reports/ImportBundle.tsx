// SPDX-License-Identifier: Apache-2.0
import { Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import { queries } from "../api/queries";
import { FileDrop } from "../imports/FileDrop";
import { useUpload } from "../imports/useUpload";
import { FormDialog } from "../ui/FormDialog";
import { ErrorNotice } from "../ui/Notice";
import { useReportChange } from "./queries";

export function ImportBundle({ onClose }: { onClose: () => void }) {
  const navigate = useNavigate();
  const limits = useQuery(queries.importLimits()).data;
  const upload = useUpload(limits?.upload_bytes ?? Number.POSITIVE_INFINITY);
  const [name, setName] = useState("");
  const importing = useReportChange(async (sha256: string | undefined) => {
    if (!sha256) throw new Error("Choose a bundle first.");
    return unwrap(api.POST("/api/reports/import", { body: { sha256, name: name.trim() || null } }));
  });
  return (
    <FormDialog
      title="Import a bundle"
      submitLabel="Import"
      pending={upload.isPending || importing.isPending}
      onSubmit={() =>
        importing.mutate(upload.sha256, {
          onSuccess: ({ id }) => navigate({ to: "/reports/$id", params: { id } }),
        })
      }
      onClose={onClose}
    >
      <Text>
        It becomes a report, which you can explore and export again. Its runs stay the other lab's.
      </Text>
      <FileDrop noun="bundle" hint="A zip that a lab has exported" upload={upload} />
      <TextInput
        label="Name"
        placeholder="The bundle's own"
        maxLength={200}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <ErrorNotice
        title="Nothing was imported"
        error={importing.variables === upload.sha256 && importing.error}
      />
    </FormDialog>
  );
}
