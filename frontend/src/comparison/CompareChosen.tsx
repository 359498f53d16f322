// SPDX-License-Identifier: Apache-2.0
import { useNavigate } from "@tanstack/react-router";
import { Columns2 } from "lucide-react";
import { ActionButton } from "../ui/buttons";

type Props = {
  chosen: number[];
  /** The imported item that holds them, if they are another lab's. */
  foreignItem?: number | null;
};

export function CompareChosen({ chosen, foreignItem }: Props) {
  const navigate = useNavigate();
  const fits = chosen.length === 2;
  return (
    <ActionButton
      variant={fits ? "filled" : "default"}
      leftSection={<Columns2 />}
      whyNot={fits ? undefined : "Choose two runs."}
      onClick={() =>
        navigate({ to: "/runs/compare", search: { runs: chosen, item: foreignItem ?? undefined } })
      }
    >
      Compare
    </ActionButton>
  );
}
