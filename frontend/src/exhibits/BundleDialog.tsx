// SPDX-License-Identifier: Apache-2.0
import { Checkbox, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { saveFile } from "../api/client";
import { FormDialog } from "../ui/FormDialog";
import { ErrorNotice } from "../ui/Notice";
import { nameFrom } from "./names";
import { type Template, TemplateChoice, useTemplate } from "./TemplateChoice";

type Props = {
  name: string;
  request: (options: { template: Template; anonymous: boolean }) => Parameters<typeof saveFile>[1];
  onClose: () => void;
};

export function BundleDialog({ name, request, onClose }: Props) {
  const [template, setTemplate] = useTemplate();
  const [anonymous, setAnonymous] = useState(false);
  const saving = useMutation({
    mutationFn: () => saveFile(`${nameFrom(name)}.zip`, request({ template, anonymous })),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={`A bundle of ${name}`}
      submitLabel="Download"
      pending={saving.isPending}
      onSubmit={saving.mutate}
      onClose={onClose}
    >
      <Text>
        A zip of the tables and figures, their data, provenance and checksums, and a script that
        redraws them with no lab. Another lab can import it.
      </Text>
      <TemplateChoice value={template} onChange={setTemplate} />
      <Checkbox
        label="Anonymous, for review"
        description="Read it before you send it: your own titles, labels and parameters may still name you."
        checked={anonymous}
        onChange={({ target }) => setAnonymous(target.checked)}
      />
      <ErrorNotice title="Nothing was downloaded" error={saving.error} />
    </FormDialog>
  );
}
