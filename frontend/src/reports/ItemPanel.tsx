// SPDX-License-Identifier: Apache-2.0
import { Group, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Link } from "@tanstack/react-router";
import { Fragment } from "react";
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { Item, Report } from "../api/generated";
import { ExhibitPanel } from "../exhibits/ExhibitPanel";
import { frozenRuns } from "../exhibits/queries";
import { formatCount } from "../format/units";
import { ActionButton, ButtonLink } from "../ui/buttons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Moment } from "../ui/times";
import { RenameItem } from "./dialogs";
import { newsSentences } from "./news";
import { ITEM_PATH, useReportChange } from "./queries";

type Props = { report: Report; item: Item; position: number };

export function ItemPanel({ report, item, position }: Props) {
  const { name, news, campaigns } = item;
  const whyNot = useWhyNot().change(report.owner);
  const [renaming, { open, close }] = useDisclosure();
  const params = { path: { report_id: report.id, item_id: item.id } };
  const refreshing = useReportChange((newer_campaigns: boolean) =>
    unwrap(api.POST(`${ITEM_PATH}/refresh`, { params, body: { newer_campaigns } })),
  );
  const refreshButton = (newer: boolean, label: string) => (
    <ActionButton
      variant="default"
      whyNot={whyNot}
      loading={refreshing.isPending && refreshing.variables === newer}
      onClick={() => refreshing.mutate(newer)}
    >
      {label}
    </ActionButton>
  );

  return (
    <ExhibitPanel
      name={name}
      position={position}
      exhibit={item.exhibit}
      runs={frozenRuns(item)}
      actions={
        <>
          <ButtonLink variant="default" to="/results" search={{ report: report.id, item: item.id }}>
            {whyNot ? "Explore" : "Edit"}
          </ButtonLink>
          <ActionButton variant="default" whyNot={whyNot} onClick={open}>
            Rename
          </ActionButton>
          <ConfirmButton
            label="Remove"
            question={`Remove ${name} from the report?`}
            consequence="Its frozen data goes with it."
            whyNot={whyNot}
            action={() => unwrap(api.DELETE(ITEM_PATH, { params }))}
          />
        </>
      }
    >
      {renaming && <RenameItem report={report} item={item} onClose={close} />}
      <Stack gap={8} px={14} py={8}>
        <Text size="xs" c="dimmed">
          <code>{name}</code> · {formatCount(item.runs, "run")}, frozen{" "}
          <Moment at={item.frozen_at} />
          {campaigns.map((id) => (
            <Fragment key={id}>
              {" · "}
              <Link to="/campaigns/$id" params={{ id }} style={{ textDecoration: "underline" }}>
                campaign #{id}
              </Link>
            </Fragment>
          ))}
        </Text>
        {news && (
          <Notice
            tone="warn"
            title="There is newer data"
            action={
              <Group gap={6} justify="flex-end">
                {refreshButton(
                  false,
                  news.runs + news.exclusions > 0 ? "Refresh" : "Stay on these",
                )}
                {news.campaigns.length > 0 && refreshButton(true, "Move to the newer")}
              </Group>
            }
          >
            {newsSentences(news).join(" ")} What is shown here has not changed.
          </Notice>
        )}
        <ErrorNotice title="It was not refreshed" error={refreshing.error} />
      </Stack>
    </ExhibitPanel>
  );
}
