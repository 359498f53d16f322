// SPDX-License-Identifier: Apache-2.0
import { Button, Group } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { useWhyNot } from "../accounts/permissions";
import type { Item, Question, Report } from "../api/generated";
import { replaceItem, useReportChange } from "../reports/queries";
import { ActionButton } from "../ui/buttons";
import { ErrorNotice, Notice } from "../ui/Notice";

type Props = {
  report: Report;
  item: Item;
  question: Question;
  onCampaigns: (campaigns: number[]) => void;
};

/** Says which item of a report the explorer is editing, and on which runs; and saves it. */
export function EditedItem({ report, item, question, onCampaigns }: Props) {
  const navigate = useNavigate();
  const frozen = question.source.item === item.id;
  const saving = useReportChange(() =>
    replaceItem(report.id, item.id, { ...question, name: item.name }),
  );
  const back = () => navigate({ to: "/reports/$id", params: { id: report.id } });
  const actions = (
    <Group gap={8} justify="flex-end">
      {item.campaigns.length > 0 && (
        <Button variant="default" onClick={() => onCampaigns(frozen ? item.campaigns : [])}>
          {frozen ? "Use today's runs" : "Use the frozen runs"}
        </Button>
      )}
      <ActionButton
        whyNot={useWhyNot().change(report.owner)}
        loading={saving.isPending}
        onClick={() => saving.mutate(undefined, { onSuccess: back })}
      >
        Save to the report
      </ActionButton>
    </Group>
  );
  return (
    <>
      <Notice tone="busy" title={`Editing ${item.name}`} action={actions}>
        {frozen
          ? "These are its frozen runs. Saving keeps them."
          : "These are today's runs. Saving freezes them in place of the old ones."}
      </Notice>
      <ErrorNotice title="It was not saved" error={saving.error} />
    </>
  );
}
