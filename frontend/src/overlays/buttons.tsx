// SPDX-License-Identifier: Apache-2.0
/** The ways into an overlay. */
import { Button, Checkbox } from "@mantine/core";
import { Layers } from "lucide-react";
import { ActionButton, ButtonLink } from "../ui/buttons";
import type { Column } from "../ui/DataTable";

export const MAX_OVERLAID = 8;

/** Check boxes that keep ids in the order in which they were chosen. The first is the baseline. */
export function choiceColumn<T extends { id: number }>(
  verb: string,
  chosen: number[],
  onChange: (chosen: number[]) => void,
  nameOf: (row: T) => string,
  mayChoose: (row: T) => boolean = () => true,
): Column<T> {
  return {
    header: verb,
    narrow: true,
    cell(row) {
      const checked = chosen.includes(row.id);
      return (
        <Checkbox
          size="xs"
          aria-label={`${verb} ${nameOf(row)}`}
          checked={checked}
          disabled={!checked && !mayChoose(row)}
          onChange={() =>
            onChange(checked ? chosen.filter((id) => id !== row.id) : [...chosen, row.id])
          }
        />
      );
    },
  };
}

type Props = { chosen: number[]; loading?: boolean; onClear: () => void; onOverlay: () => void };

export function OverlayChosen({ chosen: { length }, loading, onClear, onOverlay }: Props) {
  const fits = length >= 2 && length <= MAX_OVERLAID;
  return (
    <>
      {length > 0 && (
        <Button variant="default" onClick={onClear}>
          Clear {length} chosen
        </Button>
      )}
      <ActionButton
        variant={fits ? "filled" : "default"}
        leftSection={<Layers />}
        loading={loading}
        whyNot={fits ? undefined : `Choose from 2 to ${MAX_OVERLAID}. The first is the baseline.`}
        onClick={onOverlay}
      >
        Overlay
      </ActionButton>
    </>
  );
}

export function OverlayWith({ traceId }: { traceId: number }) {
  return (
    <ButtonLink
      variant="default"
      leftSection={<Layers />}
      to="/traces"
      search={{ chosen: [traceId] }}
    >
      Overlay with…
    </ButtonLink>
  );
}
