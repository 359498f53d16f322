// SPDX-License-Identifier: Apache-2.0
import type { ReactNode } from "react";
import type { Quantity } from "../api/generated";
import { DataTable } from "../ui/DataTable";
import { OriginTag, Reading } from "../ui/labels";

type Props = {
  label: string;
  noun: string;
  quantities: Record<string, Quantity>;
  empty: ReactNode;
};

export function QuantityTable({ label, noun, quantities, empty }: Props) {
  return (
    <DataTable
      label={label}
      rows={Object.entries(quantities)}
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
  );
}
