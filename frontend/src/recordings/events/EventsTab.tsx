// SPDX-License-Identifier: Apache-2.0
import { Button } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { useRef } from "react";
import { Empty } from "../../ui/Empty";
import { Panel } from "../../ui/Panel";
import { atEvent, NO_FILTER } from "../address";
import { useInspection } from "../inspection";
import shared from "../recordings.module.css";
import { type Heading, RowList } from "../rows/RowList";
import type { Event, EventDetail } from "../types";
import { Workbench } from "../Workbench";
import { placeOf, sourceText } from "../words";
import { indexWidth, KIND_WIDTH, KindCell, secondsText, TextCell, valueWidth } from "./cells";
import { EventPane } from "./EventPane";
import classes from "./events.module.css";
import { FilterFields } from "./FilterFields";
import { SearchField } from "./SearchField";
import { useEventRows } from "./useEventRows";

const CONTEXT_MARKS = { task: "", interrupt: "irq", softirq: "soft" };

type Props = { detail: UseQueryResult<EventDetail>; onHelp: () => void };

export function EventsTab({ detail, onHelp }: Props) {
  const { summary, view, go, move } = useInspection();
  const { rows, row, guest, passing } = useEventRows(detail.data?.event);
  const grid = useRef<HTMLTableElement>(null);
  const toTable = () => grid.current?.focus({ preventScroll: true });

  const { duration_ns, events, format } = summary;
  const timed = duration_ns !== null;
  // These logs name no functions.
  const sourced = format !== "mali" && format !== "v3d-ftrace";
  const headings: (Heading | false)[] = [
    { title: "Event", width: indexWidth(events), className: classes.number },
    timed && {
      title: "Time (s)",
      width: `${secondsText(duration_ns).length}ch`,
      className: classes.number,
    },
    { title: "In", width: "4ch" },
    { title: "Kind", width: KIND_WIDTH },
    { title: "Register", width: sourced ? "15%" : "27%" },
    { title: "Value", width: valueWidth(rows.slice?.rows) },
    { title: "Decoded" },
    sourced && { title: "Source", width: "18%", className: classes.source },
  ];
  const cells = (event: Event) => (
    <>
      <td className={classes.number}>{event.index}</td>
      {timed && <td className={classes.number}>{secondsText(event.time_ns ?? 0)}</td>}
      <td className={classes.context}>{CONTEXT_MARKS[event.context]}</td>
      <KindCell kind={event.kind} />
      {event.kind !== "mark" && (
        <>
          <TextCell text={event.target} />
          <TextCell text={event.value ?? ""} />
        </>
      )}
      <TextCell text={event.text} colSpan={event.kind === "mark" ? 3 : 1}>
        {event.index === guest && (
          <span className={classes.chip}>
            {event.repeat && !view.unfold ? "folded turn" : "not in the filter"}
          </span>
        )}
        {event.folded > 0 && (
          <button
            type="button"
            tabIndex={-1}
            className={classes.chip}
            title={`${view.unfold ? "Fold" : "Unfold"} polling loops`}
            onClick={() => {
              go({ ...atEvent(event.index), unfold: !view.unfold || undefined });
              toTable();
            }}
          >
            ×{event.folded + 1}
          </button>
        )}
      </TextCell>
      {sourced && (
        <td className={classes.source} title={sourceText(event.source)}>
          <bdi>{event.source && (event.source.function ?? placeOf(event.source))}</bdi>
        </td>
      )}
    </>
  );
  const clear = (
    <Button variant="default" onClick={() => go(NO_FILTER)}>
      Clear the filter
    </Button>
  );

  return (
    <Workbench columns="minmax(0, 1fr) clamp(300px, 26%, 420px)">
      <Panel>
        <div className={shared.toolbar}>
          <FilterFields onHelp={onHelp} passing={passing} onDone={toTable} />
          <SearchField onDone={toTable} />
        </div>
        <RowList
          {...{ rows, cells, grid }}
          label="Events"
          headings={headings.filter((heading) => heading !== false)}
          classOf={({ index, repeat }) => (repeat || index === guest ? classes.faint : undefined)}
          selection={{
            name: view.event,
            row,
            choose: ({ index }, _, byKey) => (byKey ? move : go)(atEvent(index)),
          }}
          empty={
            events > 0 ? (
              <Empty action={clear}>No event passes the filter.</Empty>
            ) : (
              <Empty>This recording has no events.</Empty>
            )
          }
        />
      </Panel>
      <EventPane
        detail={detail}
        onClose={() => go({ event: undefined, row: Math.round(rows.top) })}
      />
    </Workbench>
  );
}
