// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { formatCount, formatNs, formatNumber } from "../format/units";
import { type Column, DataTable } from "../ui/DataTable";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { filteredBy } from "./address";
import { Varies } from "./FieldTable";
import { EventLink, useInspection, ViewLink } from "./inspection";
import { recordingQueries } from "./queries";
import classes from "./recordings.module.css";
import type { Statistics } from "./types";

type Register = Statistics["registers"][number];

function counting(header: string, count: (register: Register) => number): Column<Register> {
  return {
    header,
    numeric: true,
    sortBy: count,
    cell: (register) => count(register) > 0 && formatNumber(count(register)),
  };
}

const COLUMNS: Column<Register>[] = [
  {
    header: "Register",
    sortBy: ({ name }) => name,
    cell: ({ name, description, varies }) => (
      <>
        <ViewLink change={filteredBy({ q: `reg:${name}` })} title={description ?? undefined}>
          <code>{name}</code>
        </ViewLink>{" "}
        <Varies varies={varies} />
      </>
    ),
  },
  {
    header: "Offset",
    sortBy: ({ bank, offset }) => `${bank} ${String(BigInt(offset)).padStart(20, "0")}`,
    cell: ({ bank, offset }) => <code>{`${bank}+${offset}`}</code>,
  },
  counting("Reads", ({ reads }) => reads),
  counting("Writes", ({ writes }) => writes),
  counting("Polls", ({ polls }) => polls),
  {
    header: "Waited",
    numeric: true,
    sortBy: ({ waited_ns }) => waited_ns ?? 0,
    cell: ({ waited_ns }) => !!waited_ns && formatNs(waited_ns),
  },
  counting("Values", ({ distinct_values }) => distinct_values),
  {
    header: "Commonest",
    cell: ({ name, commonest }) =>
      commonest.map(([value, count]) => (
        <code key={value} className={classes.prose}>
          <ViewLink change={filteredBy({ q: `reg:${name} ${value}` })}>{value}</ViewLink>
          <span className="muted">{`\u00a0×${formatNumber(count)}  `}</span>
        </code>
      )),
  },
  {
    header: "First",
    numeric: true,
    sortBy: ({ first }) => first,
    cell: ({ first }) => <EventLink index={first} />,
  },
];

export function RegistersTab() {
  const { id, summary, view, go } = useInspection();
  const statistics = useQuery(recordingQueries.statistics(id));
  const { total = 0, registers = [] } = statistics.data ?? {};
  const mapped = summary.banks.flatMap(({ named, device }) => (named && device ? [device] : []));
  return (
    <Panel
      title="Registers"
      note={
        total > registers.length
          ? `The ${formatNumber(registers.length)} most used of ${formatNumber(total)}`
          : total > 0 && `${formatCount(total, "register")}. Click a name or value for its events`
      }
      actions={[...new Set(mapped)].map((name) => (
        <Link key={name} to="/recordings/maps/$name" params={{ name }}>
          Map of {name}
        </Link>
      ))}
    >
      <div className={classes.compact}>
        <Loaded query={statistics}>
          {() => (
            <DataTable
              label="Registers"
              rows={registers}
              columns={COLUMNS}
              kept={{ order: view, onChange: go }}
            />
          )}
        </Loaded>
      </div>
    </Panel>
  );
}
