// SPDX-License-Identifier: Apache-2.0
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { MemberLink } from "../accounts/MemberLink";
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { CampaignDetail } from "../api/generated";
import { hasEnded, whyNotCancel, whyNotGrow } from "../api/states";
import { ScheduleButton } from "../schedules/ScheduleButton";
import { ActionButton, ButtonLink } from "../ui/buttons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { AddCells } from "./AddCells";
import { ResultsMenu } from "./ResultsMenu";

const SETBACKS = ["failed", "invalid", "error", "cancelled"] as const;

type Step = "pause" | "resume" | "rerun";

/** The page shows its error, where there is room for it. */
export function useSteering({ id, run_counts }: CampaignDetail) {
  const params = { path: { campaign_id: id } };
  const failures = SETBACKS.filter((state) => state !== "cancelled" && run_counts[state]);
  // Cancelling was someone's choice, so those runs come back only when they are all that is left.
  const states = failures.length > 0 ? failures : SETBACKS.filter((state) => run_counts[state]);
  const steering = useMutation({
    mutationFn: async (step: Step) => {
      if (step === "rerun") {
        await unwrap(api.POST("/api/campaigns/{campaign_id}/rerun", { params, body: { states } }));
      } else await unwrap(api.POST(`/api/campaigns/{campaign_id}/${step}`, { params }));
    },
  });
  return { ...steering, rerunStates: states };
}

type Props = { campaign: CampaignDetail; steering: ReturnType<typeof useSteering> };

export function CampaignActions({ campaign, steering }: Props) {
  const [adding, { open, close }] = useDisclosure();
  const forbidden = useWhyNot().change(campaign.owner);
  const whyNotStop = forbidden ?? whyNotCancel(campaign.state);
  const whyNotAdd = forbidden ?? whyNotGrow(campaign.state);
  const params = { path: { campaign_id: campaign.id } };
  const stepButton = (step: Step, label: string, whyNot?: string) => (
    <ActionButton
      variant="default"
      whyNot={whyNot}
      loading={steering.isPending && steering.variables === step}
      onClick={() => steering.mutate(step)}
    >
      {label}
    </ActionButton>
  );
  const [again] = steering.rerunStates;
  return (
    <>
      {!hasEnded(campaign.state) && (
        <>
          {campaign.paused
            ? stepButton("resume", "Resume", whyNotStop)
            : stepButton("pause", "Pause", whyNotStop)}
          <ConfirmButton
            label="Cancel campaign"
            question={`Cancel ${campaign.name}?`}
            consequence="Its running runs stop and its queued runs never start. Finished runs keep their results."
            whyNot={whyNotStop}
            action={() => unwrap(api.POST("/api/campaigns/{campaign_id}/cancel", { params }))}
          />
        </>
      )}
      {again &&
        stepButton("rerun", again === "cancelled" ? "Rerun cancelled" : "Rerun failed", whyNotAdd)}
      <ActionButton variant="default" whyNot={whyNotAdd} onClick={open}>
        Add cells
      </ActionButton>
      {adding && <AddCells campaign={campaign} onClose={close} />}
      <MemberLink to="/campaigns/new" search={{ copy: campaign.id }} variant="default">
        Edit and run again
      </MemberLink>
      <ScheduleButton campaign={campaign} />
      <ButtonLink to="/results" search={{ campaigns: [campaign.id] }} variant="default">
        Explore results
      </ButtonLink>
      <ResultsMenu campaignId={campaign.id} campaignName={campaign.name} />
    </>
  );
}
