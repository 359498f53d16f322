// SPDX-License-Identifier: Apache-2.0
import { Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { Board, Holder } from "../api/generated";
import { queries } from "../api/queries";
import { Elapsed } from "../ui/times";
import classes from "./farm.module.css";
import { isHost } from "./kinds";

/** Who has the board, or why nobody has. */
export function Occupant({ board }: { board: Board }) {
  const { holder, reason } = board;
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
        <Text c="dimmed">{reason ?? <Vacancy board={board} />}</Text>
      )}
    </div>
  );
}

/** A lab host's own CPU and its virtual boards are never leased together. */
function Vacancy({ board }: { board: Board }) {
  const held = useQuery(queries.boards()).data?.filter(
    (other) => other.host === board.host && other.holder,
  );
  const timed = board.virtual && held?.find(isHost);
  if (timed) return `Rests while a run is timed on ${timed.name}.`;
  if (isHost(board) && held?.some((other) => other.virtual)) {
    return "Free once the virtual boards are.";
  }
  return "Free for the next run.";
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
