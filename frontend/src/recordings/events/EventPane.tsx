// SPDX-License-Identifier: Apache-2.0
import type { UseQueryResult } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { formatBytes, formatCount, formatNs, formatNumber } from "../../format/units";
import { formatTime } from "../../timeline/ticks";
import { IconButton } from "../../ui/buttons";
import { CopyIcon } from "../../ui/copying";
import { Empty } from "../../ui/Empty";
import { Facts } from "../../ui/Facts";
import { LoadedFigures } from "../../ui/LoadedFigures";
import { Panel } from "../../ui/Panel";
import { atAddress, atSpan, filteredBy } from "../address";
import { FieldTable, Varies } from "../FieldTable";
import { useInspection, ViewLink } from "../inspection";
import { FormulaView, Uses } from "../template/variables";
import type { EventDetail, Kind } from "../types";
import { Scrolling, Section } from "../Workbench";
import { CONTEXTS, placeOf, spanName } from "../words";

const IN_GPU_MEMORY: Kind[] = ["map", "unmap", "upload", "copy_in", "copy_out"];

type Props = { detail: UseQueryResult<EventDetail>; onClose: () => void };

export function EventPane({ detail, onClose }: Props) {
  const { id, summary, view } = useInspection();
  const { event } = view;
  if (event === undefined || event >= summary.events) {
    return (
      <Panel title="No event">
        <Empty>
          {event === undefined
            ? "Choose a row, or click the timeline. ? lists the keys and what a filter takes."
            : `There is no event ${event}: this recording has ${formatCount(summary.events, "event")}, counted from 0.`}
        </Empty>
      </Panel>
    );
  }
  return (
    <Panel
      title={`Event ${event}`}
      actions={
        <>
          <CopyIcon
            label="Copy a link to this event"
            text={`${location.origin}/recordings/${id}?event=${event}`}
          />
          <IconButton label="Select no event" onClick={onClose}>
            <X />
          </IconButton>
        </>
      }
    >
      <Scrolling>
        <LoadedFigures query={detail}>{(detail) => <Detail detail={detail} />}</LoadedFigures>
      </Scrolling>
    </Panel>
  );
}

function Detail({ detail }: { detail: EventDetail }) {
  const { event, action, description, fields, formulas, yields, within } = detail;
  return (
    <>
      <Section title={<code>{action}</code>}>
        {description && <span className="muted">{description} </span>}
        <Varies varies={detail.varies} />
      </Section>
      {fields.length > 0 && (
        <Section title="Bit fields">
          <FieldTable fields={fields} />
        </Section>
      )}
      {formulas.map((formula) => (
        <FormulaView key={formula.role} formula={formula} />
      ))}
      {yields && (
        <Section title="Yields">
          <p>
            <code>
              {yields.name} = {yields.recorded}
            </code>
          </p>
          Used by <Uses variable={yields} />
        </Section>
      )}
      {within.length > 0 && (
        <Section title="Lies in">
          <ul>
            {within.map((span) => (
              <li key={span.id}>
                <ViewLink change={atSpan(span)}>{spanName(span)}</ViewLink>{" "}
                <span className="muted">
                  {span.label}
                  {span.duration_ns !== null && ` · ${formatNs(span.duration_ns)}`}
                </span>{" "}
                <ViewLink
                  change={{
                    ...filteredBy({ first: span.first, last: span.last }),
                    event: event.index,
                  }}
                  title={`List only the events of ${spanName(span)}`}
                >
                  only
                </ViewLink>
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Section title="Record">
        <Record detail={detail} />
      </Section>
    </>
  );
}

function Record({ detail }: { detail: EventDetail }) {
  const { event, bank, address, width, mask, size, timeout_us, line } = detail;
  const { index, kind, source, time_ns, folded } = event;
  const mapped = useInspection().summary.regions > 0 && !bank && IN_GPU_MEMORY.includes(kind);
  const code = (text: string | null | undefined) => text && <code>{text}</code>;
  const notes = [
    folded > 0 && `Ends a loop of ${formatCount(folded + 1, "read")}.`,
    event.repeat && "An earlier turn of a polling loop.",
    event.inferred && "Inferred by the importer.",
    !detail.replayed && "Not replayed.",
  ];
  const facts: [string, ReactNode][] = [
    ["Time", time_ns !== null && formatTime(time_ns, 1)],
    [
      bank ? "Offset" : "Address",
      address && mapped ? (
        <ViewLink
          key={address}
          change={atAddress(address, undefined, kind === "map" ? undefined : index)}
        >
          {code(address)}
        </ViewLink>
      ) : (
        code(address && bank ? `${bank} + ${address}` : address)
      ),
    ],
    ["Width", width && `${8 * width} bits`],
    ["Mask", code(mask)],
    ["Size", size !== null && formatBytes(size)],
    ["Timeout", timeout_us && formatNs(1000 * timeout_us)],
    ["Context", event.context !== "task" && CONTEXTS[event.context]],
    ["Function", code(source?.function)],
    ["Caller", code(source?.caller)],
    ["File", code(source && placeOf(source))],
    ["Log line", line && formatNumber(line)],
    ["Notes", notes.filter(Boolean).join(" ")],
  ];
  return <Facts facts={facts.filter(([, value]) => value)} />;
}
