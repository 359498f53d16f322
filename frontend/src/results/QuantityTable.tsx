// SPDX-License-Identifier: Apache-2.0
import { Checkbox } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { Quantity } from "../api/generated";
import { formatCount } from "../format/units";
import { DataTable } from "../ui/DataTable";
import { OriginTag, Reading } from "../ui/labels";

type Props = {
  label: string;
  noun: string;
  quantities: Record<string, Quantity>;
  empty: ReactNode;
};

/** As in `boot_energy_j@cpu`. What follows a bracket is a matrix cell, which may hold anything. */
const OF_ONE_RAIL = /^[^[]*@/;

/** Single rails' figures would bury the rest, so they are listed on request. */
export function QuantityTable({ label, noun, quantities, empty }: Props) {
  const [byRail, setByRail] = useState(false);
  const all = Object.entries(quantities);
  const main = all.filter(([name]) => !OF_ONE_RAIL.test(name));
  const folded = main.length > 0 ? all.length - main.length : 0;
  return (
    <>
      <DataTable
        label={label}
        rows={byRail || folded === 0 ? all : main}
        empty={empty}
        columns={[
          { header: noun, sortBy: ([name]) => name, cell: ([name]) => <code>{name}</code> },
          {
            header: "Value",
            numeric: true,
            cell: ([, { value, unit }]) => <Reading value={value} unit={unit} />,
          },
          { header: "Origin", cell: ([, { origin }]) => <OriginTag origin={origin} /> },
        ]}
      />
      {folded > 0 && (
        <Checkbox
          size="xs"
          px={14}
          py={10}
          style={{ borderTop: "1px solid var(--line)" }}
          label={`List ${formatCount(folded, noun.toLowerCase())} of single rails too`}
          checked={byRail}
          onChange={({ target }) => setByRail(target.checked)}
        />
      )}
    </>
  );
}
