// SPDX-License-Identifier: Apache-2.0
import { Group } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { formatCount } from "../../format/units";
import { Empty } from "../../ui/Empty";
import { LoadedFigures } from "../../ui/LoadedFigures";
import { Notice } from "../../ui/Notice";
import { Panel } from "../../ui/Panel";
import { atAddress, filteredBy, framing } from "../address";
import { fieldsText } from "../FieldTable";
import { EventLink, useInspection, ViewLink } from "../inspection";
import classes from "../recordings.module.css";
import type { Job, Word } from "../types";
import { Scrolling, Section } from "../Workbench";
import { spanName } from "../words";

export function SpanPane({ job }: { job: UseQueryResult<Job> }) {
  const span = job.data?.span;
  return (
    <Panel
      title={span ? spanName(span) : "Span"}
      note={span?.label}
      actions={
        span && (
          <Group gap={16}>
            <ViewLink change={framing(span)}>Zoom to it</ViewLink>
            <ViewLink change={filteredBy({ first: span.first, last: span.last })}>
              List its {formatCount(span.last - span.first + 1, "event")}
            </ViewLink>
          </Group>
        )
      }
    >
      <Scrolling>
        <LoadedFigures query={job}>{(job) => <Setup job={job} />}</LoadedFigures>
      </Scrolling>
    </Panel>
  );
}

function Setup({ job: { span, settings, descriptors } }: { job: Job }) {
  const hasMemory = useInspection().summary.regions > 0;
  // A job starts with its first event, and a request somewhere after it.
  const started = span.kind === "job" ? span.first : span.last;
  if (settings.length + descriptors.length === 0) {
    return <Empty>No settings or descriptors are known for it.</Empty>;
  }
  return (
    <>
      {settings.length > 0 && (
        <Section title="Settings">
          <Words label="Settings" words={settings} />
        </Section>
      )}
      {descriptors.map(({ address, words, garbage }, position) => {
        const name = `Descriptor ${position + 1}`;
        const place = <code>{address}</code>;
        const link = <ViewLink change={atAddress(address, undefined, started)}>{place}</ViewLink>;
        return (
          <Section
            key={name}
            title={
              <>
                {name} at {hasMemory ? link : place}
              </>
            }
          >
            {garbage && (
              <Notice tone="warn" title="Garbage">
                {garbage}
              </Notice>
            )}
            <Words label={name} words={words} doubtful={!!garbage} />
          </Section>
        );
      })}
    </>
  );
}

function Words({ label, words, doubtful }: { label: string; words: Word[]; doubtful?: boolean }) {
  return (
    <table aria-label={label} className={`${classes.dense} ${doubtful ? "muted" : ""}`}>
      <tbody>
        {words.map(({ name, value, fields, event }) => (
          <tr key={`${name} ${event}`}>
            <td>{name}</td>
            <td>{value}</td>
            <td>{event != null && <EventLink index={event} />}</td>
            <td>{fieldsText(fields)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
