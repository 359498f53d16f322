// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CalendarClock, Flag } from "lucide-react";
import { scheduleQueries } from "./queries";

/** Its icon turns into a flag, so that last night's trouble shows on every page. */
export function SchedulesLink() {
  const flagged = useQuery(scheduleQueries.all()).data?.some(({ flags }) => flags > 0);
  return (
    <Link to="/schedules">
      {flagged ? (
        <Flag role="img" aria-label="Flagged" color="var(--bad)" fill="var(--bad)" />
      ) : (
        <CalendarClock />
      )}{" "}
      Schedules
    </Link>
  );
}
