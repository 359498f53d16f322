// SPDX-License-Identifier: Apache-2.0
import { Group, Tabs } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { Keyboard } from "lucide-react";
import { useNewest } from "../api/useNewest";
import { formatCount } from "../format/units";
import { IconButton } from "../ui/buttons";
import { INSPECTOR_QUERY, onTab } from "./address";
import { EventsTab } from "./events/EventsTab";
import { InspectorHelp } from "./InspectorHelp";
import { useInspection } from "./inspection";
import { MemoryTab } from "./memory/MemoryTab";
import { ask, recordingQueries } from "./queries";
import { RegistersTab } from "./RegistersTab";
import { SoundnessTab } from "./soundness";
import { SpansTab } from "./spans/SpansTab";
import { TemplateTab } from "./template/TemplateTab";
import { RecordingTimeline } from "./timeline/RecordingTimeline";
import type { Summary, Verdict } from "./types";
import { useKeys } from "./useKeys";
import { SPAN_TITLES } from "./words";

function countsOf({ events, reads, writes, jobs, requests, interrupts }: Summary): string {
  const counts = {
    event: events,
    read: reads,
    write: writes,
    job: jobs,
    request: requests,
    interrupt: interrupts,
  };
  return Object.entries(counts)
    .flatMap(([noun, count]) => (count > 0 ? formatCount(count, noun) : []))
    .join(" · ");
}

/** The timeline, over a tab for each thing that the recording has. */
export function Inspector({ verdict }: { verdict: UseQueryResult<Verdict> }) {
  const { id, summary, view, go } = useInspection();
  const [helping, help] = useDisclosure();
  useKeys({ "?": help.open });
  const { event: index = Infinity } = view;
  const exists = index < summary.events;
  const detail = useNewest("event", exists ? { id, index } : null, ask.event);
  const lanes = useQuery(recordingQueries.lanes(id)).data?.lanes ?? [];
  const leading = lanes[0]?.kind ?? "job";
  const findings = verdict.data?.findings.length;

  const tabs = [
    {
      name: "events",
      label: "Events",
      has: true,
      content: <EventsTab detail={detail} onHelp={help.open} />,
    },
    {
      name: "spans",
      label: SPAN_TITLES[leading],
      has: lanes.length > 0,
      content: <SpansTab lanes={lanes} />,
    },
    {
      name: "registers",
      label: "Registers",
      has: summary.banks.length > 0 && summary.reads + summary.writes > 0,
      content: <RegistersTab />,
    },
    {
      name: "memory",
      label: "Memory",
      has: summary.regions + summary.dumped_pages > 0,
      content: <MemoryTab />,
    },
    {
      name: "template",
      label: "Template",
      has: summary.parameters > 0 || summary.system === "driverlet",
      content: <TemplateTab />,
    },
    {
      name: "soundness",
      label: findings ? `Soundness (${findings})` : "Soundness",
      has: true,
      content: <SoundnessTab verdict={verdict} />,
    },
  ].filter(({ name, has }) => has || name === view.tab);
  const tab = view.tab ?? "events";

  return (
    <>
      {summary.events > 0 && (
        <RecordingTimeline
          lanes={lanes}
          selected={exists ? detail.data?.event : undefined}
          onHelp={help.open}
        />
      )}
      <Tabs mt={-8} value={tab} onChange={(name) => go(onTab(INSPECTOR_QUERY.tab(name)))}>
        <Group gap="0 8px" mb={8}>
          <Tabs.List flex={1} style={{ flexWrap: "nowrap" }}>
            {tabs.map(({ name, label }) => (
              <Tabs.Tab key={name} value={name}>
                {label}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <span className="muted">{countsOf(summary)}</span>
          <IconButton label="Keys and filter words" onClick={help.open}>
            <Keyboard />
          </IconButton>
        </Group>
        <Tabs.Panel value={tab}>{tabs.find(({ name }) => name === tab)?.content}</Tabs.Panel>
      </Tabs>
      <InspectorHelp opened={helping} onClose={help.close} />
    </>
  );
}
