// SPDX-License-Identifier: Apache-2.0
import { Group, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { Board, Holder } from "../api/generated";
import { Elapsed } from "../ui/times";
import classes from "./farm.module.css";

/** Who has the board, or why nobody has. */
export function Occupant({ board: { holder, reason } }: { board: Board }) {
  return (
    <div className={classes.holder}>
      {holder ? (
        <>
          <Group justify="space-between" gap="0 8px">
            <Purpose holder={holder} />
            <span className="muted">
              {holder.owner && `${holder.owner} · `}
              <Elapsed from={holder.since} to={null} />
            </span>
          </Group>
          <Text truncate>{holder.purpose === "runs" && holder.step}</Text>
        </>
      ) : (
        <Text c="dimmed">{reason ?? "Free for the next run."}</Text>
      )}
    </div>
  );
}

function Purpose({ holder: { purpose, run_id: id, campaign_name } }: { holder: Holder }) {
  if (id === null)
    return <span>{purpose === "check" ? "Health check" : "In a person's hands"}</span>;
  return (
    <Link to="/runs/$id" params={{ id }}>
      Run {id} of {campaign_name}
    </Link>
  );
}
