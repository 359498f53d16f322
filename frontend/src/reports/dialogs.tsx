// SPDX-License-Identifier: Apache-2.0
import { Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import type { Item, Report } from "../api/generated";
import { FormDialog } from "../ui/FormDialog";
import { ErrorNotice } from "../ui/Notice";
import { replaceItem, useReportChange } from "./queries";

export function ItemNameField({
  value,
  onChange,
}: {
  value: string;
  onChange: (name: string) => void;
}) {
  return (
    <TextInput
      label="Item's name"
      description="It names the item's files, its LaTeX label and its macros. Letters, digits, '_', '.' and '-'."
      required
      withAsterisk={false}
      maxLength={64}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

type Props = { report: Report; onClose: () => void };

export function RenameItem({
  report,
  item: { id, name: old, exhibit },
  onClose,
}: Props & { item: Item }) {
  const [name, setName] = useState(old);
  const saving = useReportChange(() =>
    replaceItem(report.id, id, { name, exhibit, source: { item: id } }),
  );
  return (
    <FormDialog
      title={`Rename ${old}`}
      submitLabel="Rename"
      pending={saving.isPending}
      onSubmit={() => saving.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <ItemNameField value={name} onChange={setName} />
      <ErrorNotice error={saving.error} />
    </FormDialog>
  );
}

export function EditReport({ report, onClose }: Props) {
  const [body, setBody] = useState({ name: report.name, description: report.description });
  const params = { path: { report_id: report.id } };
  const saving = useReportChange(() =>
    unwrap(api.PATCH("/api/reports/{report_id}", { params, body })),
  );
  return (
    <FormDialog
      title={`Edit ${report.name}`}
      submitLabel="Save"
      pending={saving.isPending}
      onSubmit={() => saving.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        maxLength={200}
        value={body.name}
        onChange={({ target }) => setBody({ ...body, name: target.value })}
      />
      <Textarea
        label="Description"
        rows={4}
        maxLength={2000}
        value={body.description}
        onChange={({ target }) => setBody({ ...body, description: target.value })}
      />
      <ErrorNotice error={saving.error} />
    </FormDialog>
  );
}
