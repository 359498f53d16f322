// SPDX-License-Identifier: Apache-2.0
import { Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import { problemsOf } from "../api/errors";
import type { CampaignDetail } from "../api/generated";
import { queries } from "../api/queries";
import { bind } from "../forms/bind";
import { NumberField } from "../forms/fields";
import { FormProblems, unmended } from "../forms/problems";
import { CellFields } from "../launch/CellFields";
import { paramsSchema } from "../launch/draft";
import type { Cells } from "../launch/sweep";
import { FormDialog } from "../ui/FormDialog";
import { ErrorNotice } from "../ui/Notice";

export function AddCells({ campaign, onClose }: { campaign: CampaignDetail; onClose: () => void }) {
  const { matrix, cases, exclude, repeats, experiment } = campaign.spec;
  const [cells, setCells] = useState<Cells>({ matrix, cases, exclude, repeats });
  const edit = (change: Partial<Cells>) => setCells((current) => ({ ...current, ...change }));
  const known = useQuery(queries.experiments()).data?.find(({ name }) => name === experiment);
  const params = { path: { campaign_id: campaign.id } };
  const adding = useMutation({
    mutationFn: (body: Cells) =>
      unwrap(api.POST("/api/campaigns/{campaign_id}/extend", { params, body })),
    onSuccess: onClose,
  });

  return (
    <FormDialog
      title="Add cells"
      submitLabel="Run what is new"
      pending={adding.isPending}
      onSubmit={() => adding.mutate(cells)}
      onClose={onClose}
    >
      <Text>
        Only new cells and repeats run, on the same image. The summary is then made again.
      </Text>
      <ErrorNotice error={adding.error} />
      <FormProblems value={unmended(problemsOf(adding.error), adding.variables, cells)}>
        <CellFields cells={cells} edit={edit} schema={paramsSchema(known)} />
        <NumberField {...bind(cells, edit)("repeats", "Repeats")} />
      </FormProblems>
    </FormDialog>
  );
}
