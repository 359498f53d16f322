// SPDX-License-Identifier: Apache-2.0
import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Play } from "lucide-react";
import { api, unwrap } from "../api/client";
import type { Forecast } from "../api/generated";
import { queries } from "../api/queries";
import { hasEnded } from "../api/states";
import { formatRoughly } from "../format/time";
import { formatBytes, formatCount } from "../format/units";
import { Facts } from "../ui/Facts";
import { StateBadge } from "../ui/labels";
import { ErrorNotice } from "../ui/Notice";
import type { Draft } from "./draft";
import { forecastOf } from "./useLaunch";

type Props = {
  draft: Draft;
  forecast: Forecast;
  launching: boolean;
  onLaunch: () => void;
  onClose: () => void;
};

/** What a sweep will take, and a trial of one cell that leaves the form as it is. */
export function LaunchDialog({ draft, forecast: first, launching, onLaunch, onClose }: Props) {
  const trying = useMutation({
    mutationFn: () =>
      unwrap(api.POST("/api/campaigns", { body: draft, params: { query: { trial: true } } })),
  });
  const trial = useQuery({
    ...queries.campaign(trying.data?.id ?? 0),
    enabled: !!trying.data,
  }).data;
  const { data: forecast = first } = useQuery({
    queryKey: ["forecast", trial?.id, trial?.state],
    queryFn: trial?.state === "passed" ? () => forecastOf(draft) : skipToken,
    gcTime: 0,
  });
  const { runs, cells, at_once, duration_s, disk_bytes } = forecast;
  return (
    <Modal opened onClose={onClose} title="Before it starts" withCloseButton={false} size={480}>
      <Stack>
        <Facts
          facts={Object.entries({
            Runs: `${formatCount(runs, "run")} in ${formatCount(cells, "cell")}`,
            "At a time": at_once || "None: no board that suits it is up",
            Time: duration_s === null ? "Not known" : `About ${formatRoughly(duration_s)}`,
            Disk: disk_bytes === null ? "Not known" : `About ${formatBytes(disk_bytes)}`,
          })}
        />
        <Text c="dimmed">
          {forecast.based_on_campaign === null
            ? "No campaign of this name has a passed run. Try one cell for an estimate."
            : `Estimated from ${formatCount(forecast.based_on_runs, "run")} of campaign ${forecast.based_on_campaign}, as if it had the lab to itself.`}
        </Text>
        {forecast.builds.length > 0 && (
          <Text>It builds {forecast.builds.join(", ")} first, which the estimate leaves out.</Text>
        )}
        {trial && (
          <Group gap={8}>
            <Link to="/campaigns/$id" params={{ id: trial.id }} target="_blank">
              The trial
            </Link>
            <StateBadge state={trial.state} />
          </Group>
        )}
        <ErrorNotice error={trying.error} />
        <Group justify="flex-end" gap={8}>
          <Button variant="default" onClick={onClose}>
            Back
          </Button>
          <Button
            variant="default"
            loading={trying.isPending || (trial && !hasEnded(trial.state))}
            onClick={() => trying.mutate()}
          >
            Try one cell
          </Button>
          <Button leftSection={<Play />} loading={launching} onClick={onLaunch} data-autofocus>
            Run all
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
