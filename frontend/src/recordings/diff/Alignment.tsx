// SPDX-License-Identifier: Apache-2.0
import { Group } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { ChevronDown, ChevronUp } from "lucide-react";
import type { RecordingListing } from "../../api/generated";
import { formatCount, formatNumber } from "../../format/units";
import type { Address } from "../../shell/useAddress";
import { ActionButton } from "../../ui/buttons";
import { OriginTag } from "../../ui/labels";
import { Panel } from "../../ui/Panel";
import type { DiffView } from "../address";
import { indexWidth, KIND_WIDTH, KindCell, TextCell, valueWidth } from "../events/cells";
import eventClasses from "../events/events.module.css";
import { ask, type DiffQuestion } from "../queries";
import shared from "../recordings.module.css";
import { type Heading, RowList } from "../rows/RowList";
import { useRows } from "../rows/useRows";
import type { Diff, DiffRow, Event } from "../types";
import { useKeys } from "../useKeys";
import { Workbench } from "../Workbench";
import classes from "./diff.module.css";

/** As sdiff marks them. */
const SIGNS = { same: "", changed: "≠", only_a: "<", only_b: ">" };

type Props = {
  sides: [RecordingListing, RecordingListing];
  question: DiffQuestion;
  diff: Diff;
  address: Address<DiffView>;
};

function headingsOf(
  side: string,
  { summary }: RecordingListing,
  events?: (Event | null)[],
): Heading[] {
  return [
    { title: side, width: indexWidth(summary?.events ?? 0), className: eventClasses.number },
    { title: "Kind", width: KIND_WIDTH },
    { title: "Register", width: "13%" },
    { title: "Value", width: valueWidth(events) },
    { title: "Decoded" },
  ];
}

export function Alignment({ sides: [a, b], question, diff, address: { view, go, move } }: Props) {
  const { differences, total_differences } = diff;
  const rows = useRows({
    topic: "diff",
    question,
    ask: ask.diffRows,
    kept: view.row,
    keep: (row) => move({ row }),
  });
  const at = view.at !== undefined && view.at < diff.rows ? view.at : (differences[0]?.row ?? null);
  const next = differences.find(({ row }) => row > (at ?? -1));
  const previous = differences.findLast(({ row }) => row < (at ?? 0));
  const visit = (to: { row: number } | undefined) => to && go({ at: to.row, row: undefined });
  useKeys({ n: () => visit(next), N: () => visit(previous), p: () => visit(previous) });

  const number =
    differences.findIndex(({ row, rows }) => at !== null && at >= row && at < row + rows) + 1;
  const more = total_differences > differences.length;
  const counts = [
    number > 0
      ? `Difference ${formatNumber(number)} of ${formatNumber(total_differences)}`
      : formatCount(total_differences, "difference"),
    diff.changed > 0 && `${formatNumber(diff.changed)} changed`,
    diff.only_a > 0 && `${formatNumber(diff.only_a)} only in A`,
    diff.only_b > 0 && `${formatNumber(diff.only_b)} only in B`,
    formatCount(diff.rows, "row"),
  ];
  const cells = (row: DiffRow) => (
    <>
      <Side id={a.id} event={row.a} fields={row.fields} />
      <td className={classes.sign}>{SIGNS[row.change]}</td>
      <Side id={b.id} event={row.b} fields={row.fields} />
    </>
  );

  return (
    <Workbench columns="minmax(0, 1fr)">
      <Panel>
        <div className={shared.toolbar}>
          <ActionButton
            variant="default"
            leftSection={<ChevronUp />}
            whyNot={previous ? undefined : "No difference comes before this row."}
            onClick={() => visit(previous)}
          >
            Previous difference
          </ActionButton>
          <ActionButton
            variant="default"
            leftSection={<ChevronDown />}
            whyNot={
              next
                ? undefined
                : more
                  ? `Only the first ${formatNumber(differences.length)} are listed. Scroll on for the rest.`
                  : "No difference comes after this row."
            }
            onClick={() => visit(next)}
          >
            Next difference
          </ActionButton>
          <span className="muted">{counts.filter(Boolean).join(" · ")}</span>
        </div>
        <div className={classes.sides}>
          {Object.entries({ A: a, B: b }).map(([side, { id, name, summary }]) => (
            <Group key={side} gap={8}>
              <b>{side}</b>
              <Link to="/recordings/$id" params={{ id }}>
                {name}
              </Link>
              {summary && <OriginTag origin={summary.origin} />}
            </Group>
          ))}
        </div>
        <RowList
          {...{ rows, cells }}
          label="Aligned events"
          headings={[
            ...headingsOf(
              "A",
              a,
              rows.slice?.rows.map((row) => row.a),
            ),
            { title: "Δ", width: "1ch", className: classes.sign },
            ...headingsOf(
              "B",
              b,
              rows.slice?.rows.map((row) => row.b),
            ),
          ]}
          classOf={({ change }) => classes[change]}
          marks={differences.map(({ row }) => row)}
          selection={{
            name: at ?? undefined,
            row: at,
            choose: (_, at, byKey) => (byKey ? move : go)({ at, row: undefined }),
          }}
        />
      </Panel>
    </Workbench>
  );
}

function Side({ id, event, fields }: { id: number; event: Event | null; fields: string[] }) {
  if (!event) return <td colSpan={5} className={classes.absent} />;
  return (
    <>
      <td className={eventClasses.number}>
        <Link to="/recordings/$id" params={{ id }} search={{ event: event.index }} preload={false}>
          {event.index}
        </Link>
      </td>
      <KindCell kind={event.kind} />
      <TextCell text={event.target} />
      <TextCell text={event.value ?? ""} />
      <TextCell text={event.text}>
        {fields.length > 0 && (
          <span className={eventClasses.chip} title={`These fields differ: ${fields.join(", ")}`}>
            ≠ {fields.join(", ")}
          </span>
        )}
        {event.folded > 0 && <span className="muted">×{event.folded + 1} </span>}
      </TextCell>
    </>
  );
}
