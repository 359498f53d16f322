// SPDX-License-Identifier: Apache-2.0
import { Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useWhyNot } from "../accounts/permissions";
import type { CampaignDetail, RequestCoverage, TemplateLink, ValueRange } from "../api/generated";
import { whyNotGrow } from "../api/states";
import { bind } from "../forms/bind";
import { NumberField } from "../forms/fields";
import { ActionButton } from "../ui/buttons";
import { FormDialog } from "../ui/FormDialog";
import { ErrorNotice } from "../ui/Notice";
import classes from "./coverage.module.css";
import { type Cell, useAddCell } from "./queries";

export type Place = (ValueRange & { parameter: string })[];

export const placeText = (place: Place) =>
  place.map(({ parameter, text }) => `${parameter} ${text}`).join(", ");

export function TemplateName({ template: { id, name } }: { template: TemplateLink }) {
  if (id === null) return name;
  return (
    <Link to="/recordings/$id" params={{ id }} search={{ tab: "template" }}>
      {name}
    </Link>
  );
}

const WORDS = {
  covered: "Covered",
  recording: "Being recorded",
  failed: "Failed",
  uncovered: "Uncovered",
};

type Props = {
  status: Pick<RequestCoverage, "state" | "run" | "record">;
  place: Place;
  campaign: CampaignDetail;
};

export function Status({ status: { state, run, record }, place, campaign }: Props) {
  const gaveNone = state === "failed" && (run?.state === "passed" || run?.state === "cancelled");
  return (
    <div className={classes.status}>
      <span>{gaveNone ? "No template" : WORDS[state]}</span>
      {run && (
        <Link to="/runs/$id" params={{ id: run.id }}>
          run {run.id}
          {run.state !== state && `, ${run.state}`}
        </Link>
      )}
      {record && <RecordThisToo cell={record} {...{ place, campaign }} />}
    </div>
  );
}

/** For a gap, it first asks which of its values. */
function RecordThisToo({ cell, place, campaign }: Omit<Props, "status"> & { cell: Cell }) {
  const [draft, setDraft] = useState<Cell>();
  const adding = useAddCell(campaign.id);
  const whyNot = useWhyNot().change(campaign.owner) ?? whyNotGrow(campaign.state);
  const gaps = place.filter(({ low, high }) => low < high);
  const close = () => {
    setDraft(undefined);
    adding.reset();
  };
  return (
    <>
      <ActionButton
        variant="default"
        size="compact-xs"
        aria-label={["Record this too", placeText(place)].filter(Boolean).join(": ")}
        whyNot={whyNot}
        loading={adding.isPending && !draft}
        onClick={() =>
          gaps.length > 0 ? setDraft(cell) : adding.mutate(cell, { onError: () => setDraft(cell) })
        }
      >
        Record this too
      </ActionButton>
      {draft && (
        <FormDialog
          title="Record this too"
          submitLabel="Record"
          pending={adding.isPending}
          onSubmit={() => adding.mutate(draft, { onSuccess: close })}
          onClose={close}
        >
          <Text>This adds one cell to the campaign, and runs it on the same image.</Text>
          <ErrorNotice error={adding.error} />
          {gaps.map(({ parameter, text }) => (
            <NumberField
              key={parameter}
              {...bind(draft, (change) => setDraft({ ...draft, ...change }))(parameter, parameter)}
              description={`Uncovered: ${text}`}
            />
          ))}
        </FormDialog>
      )}
    </>
  );
}
