// SPDX-License-Identifier: Apache-2.0
import { useDisclosure } from "@mantine/hooks";
import { useNavigate } from "@tanstack/react-router";
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { CampaignDetail } from "../api/generated";
import { ActionButton } from "../ui/buttons";
import type { Rules } from "./RuleFields";
import { RulesDialog } from "./RulesDialog";

const NIGHTLY: Rules = {
  cron: "0 2 * * *",
  zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  overlap: "skip",
  missed: "run-once",
  image: "newest",
  watch: [],
  history: 5,
};

export function ScheduleButton({ campaign }: { campaign: CampaignDetail }) {
  const [asking, { open, close }] = useDisclosure();
  const navigate = useNavigate();

  async function create(rules: Rules) {
    // Later firings do not come from the commit that this campaign did.
    const body = { campaign: { ...campaign.spec, commit: null }, rules };
    const { id } = await unwrap(api.POST("/api/schedules", { body }));
    await navigate({ to: "/schedules/$id", params: { id } });
  }

  return (
    <>
      <ActionButton variant="default" whyNot={useWhyNot().create} onClick={open}>
        Schedule
      </ActionButton>
      {asking && (
        <RulesDialog
          title={`Schedule ${campaign.name}`}
          initial={NIGHTLY}
          figures={Object.keys(campaign.summary)}
          save={create}
          onClose={close}
        />
      )}
    </>
  );
}
