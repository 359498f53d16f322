// SPDX-License-Identifier: Apache-2.0
import { Stack } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Attempt, Boot, Placement, RunDetail } from "../api/generated";
import { Facts, RawFacts } from "../ui/Facts";
import { Columns, Panel } from "../ui/Panel";
import { Moment } from "../ui/times";

export function Setup({ run, attempt }: { run: RunDetail; attempt: Attempt }) {
  const moment = (at: string | null) => (at ? <Moment at={at} /> : "Not yet");
  return (
    <Columns>
      <Stack gap={12}>
        <Panel title="Attempt">
          <Facts
            facts={[
              ["Experiment", run.experiment],
              ["Number", `${attempt.number} of ${run.attempts.length}`],
              ["Host", attempt.host],
              ["Boot", attempt.boot ? describeBoot(attempt.boot) : "None recorded"],
              ["Started", moment(attempt.started_at)],
              ["Ended", moment(attempt.finished_at)],
            ]}
          />
        </Panel>
        {attempt.placements.map((placement) => (
          <Board key={placement.role} {...placement} />
        ))}
        <Panel title="Software">
          <RawFacts values={attempt.software} empty="No worker has taken this attempt." />
        </Panel>
      </Stack>
      <Panel title="Parameters">
        <RawFacts values={run.params} empty="This run was given no parameters." />
      </Panel>
    </Columns>
  );
}

function describeBoot({ id, position, flashed }: Boot): string {
  return `#${id}, ${flashed ? "after a flash" : "with no new flash"}; run ${position} on it`;
}

function Board({ role, board, kind, virtual, image_name, image_id, cpu }: Placement) {
  const facts: [string, ReactNode][] = [
    ["Role", role],
    ["Kind", `${kind}, ${virtual ? "virtual" : "physical"}`],
  ];
  if (cpu) facts.push(["CPU", cpu]);
  if (image_name && image_id) {
    const image = (
      <Link to="/images/$name/$digest" params={{ name: image_name, digest: image_id }}>
        {image_name}
      </Link>
    );
    facts.push(["Image", image], ["Image id", <code key="id">{image_id}</code>]);
  }
  return (
    <Panel
      title={
        <>
          Board{" "}
          <Link to="/boards/$name" params={{ name: board }}>
            {board}
          </Link>
        </>
      }
    >
      <Facts facts={facts} />
    </Panel>
  );
}
