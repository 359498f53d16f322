// SPDX-License-Identifier: Apache-2.0
import { NativeSelect, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { FilePlus } from "lucide-react";
import { useState } from "react";
import { useAccount, useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { Question } from "../api/generated";
import { nameFrom } from "../exhibits/names";
import { ActionButton } from "../ui/buttons";
import { FormDialog } from "../ui/FormDialog";
import { ErrorNotice } from "../ui/Notice";
import { ItemNameField } from "./dialogs";
import { reportQueries, useReportChange } from "./queries";

const NEW = 0;

type Props = { question: Question; title: string };

export function AddToReport(props: Props) {
  const [asking, { open, close }] = useDisclosure();
  return (
    <>
      <ActionButton
        variant="default"
        leftSection={<FilePlus />}
        whyNot={useWhyNot().create}
        onClick={open}
      >
        Add to report
      </ActionButton>
      {asking && <Dialog {...props} onClose={close} />}
    </>
  );
}

function Dialog({ question, title, onClose }: Props & { onClose: () => void }) {
  const navigate = useNavigate();
  const whyNot = useWhyNot();
  const listed = useQuery(reportQueries.recent());
  const reports = listed.data?.items.filter(({ owner }) => !whyNot.change(owner)) ?? [];
  const { name: me } = useAccount();
  const [picked, setPicked] = useState<number>();
  const chosen =
    picked ??
    reports.find(({ owner, imported_from }) => owner === me && imported_from === null)?.id ??
    NEW;
  const taken = useQuery({ ...reportQueries.one(chosen), enabled: chosen !== NEW }).data?.items;
  const [reportName, setReportName] = useState("");
  const [typedName, setName] = useState<string>();
  const name =
    typedName ??
    nameFrom(
      title,
      taken?.map(({ name }) => name),
    );

  async function create(): Promise<number> {
    const { id } = await unwrap(api.POST("/api/reports", { body: { name: reportName } }));
    // If the item is then refused, the next try must not make a second report.
    setPicked(id);
    return id;
  }
  const adding = useReportChange(async () => {
    const report_id = chosen === NEW ? await create() : chosen;
    const body = { ...question, name };
    await unwrap(
      api.POST("/api/reports/{report_id}/items", { params: { path: { report_id } }, body }),
    );
    return report_id;
  });

  return (
    <FormDialog
      title="Add to a report"
      submitLabel="Freeze and add"
      pending={adding.isPending || listed.isLoading}
      onSubmit={() =>
        adding.mutate(undefined, {
          onSuccess: (id) => navigate({ to: "/reports/$id", params: { id } }),
        })
      }
      onClose={onClose}
    >
      <Text>
        It is frozen to the runs that it has now, and their campaigns are kept from clean-up. The
        report tells you when there are newer ones.
      </Text>
      <NativeSelect
        label="Report"
        data={[
          { value: String(NEW), label: "A new report" },
          ...reports.map(({ id, name }) => ({ value: String(id), label: `${name} #${id}` })),
        ]}
        value={String(chosen)}
        onChange={({ target }) => setPicked(Number(target.value))}
      />
      {chosen === NEW && (
        <TextInput
          label="Report's name"
          required
          withAsterisk={false}
          maxLength={200}
          value={reportName}
          onChange={({ target }) => setReportName(target.value)}
        />
      )}
      <ItemNameField value={name} onChange={setName} />
      <ErrorNotice error={adding.error ?? listed.error} />
    </FormDialog>
  );
}
