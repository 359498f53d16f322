// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import type { Board, PowerWindow } from "../api/generated";
import { queries } from "../api/queries";
import { formatValue } from "../format/units";
import { OriginTag, Reading } from "../ui/labels";
import classes from "./farm.module.css";
import { isHost } from "./kinds";
import { presentPowerW, sparklinePath } from "./power";

const AGEING_MS = 2000;

export function useRecentPower() {
  return useQuery({
    ...queries.power(),
    // Nothing is announced once a meter stops, yet its readings must slide out of the window.
    refetchInterval: ({ state }) => (state.data?.boards.length ? AGEING_MS : false),
  });
}

export function LivePower({ board, window }: { board: Board; window: PowerWindow | undefined }) {
  const origin = board.power_origin;
  if (!origin) {
    const text = isHost(board)
      ? "The lab host's own CPU, for real timings. It has no meter."
      : "This board has no meter.";
    return <div className={`${classes.power} muted`}>{text}</div>;
  }
  const power = window?.boards.find((recent) => recent.board === board.name);
  const present = window && power && board.state === "busy" ? presentPowerW(power, window) : null;
  return (
    <div className={classes.power}>
      <div style={{ width: 112 }}>
        <span className={classes.figure}>
          <Reading value={present} unit="W" />
        </span>
        <span className="muted">Power</span> <OriginTag origin={origin} />
      </div>
      <div className={classes.history}>
        <svg
          role="img"
          aria-label={`Recent power of ${board.name}`}
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
        >
          {window && power && <path d={sparklinePath(power, window)} />}
        </svg>
        {window && power
          ? `Last ${(window.end_ms - window.start_ms) / 1000} s, up to ${formatValue(Math.max(...power.power_w), "W")}`
          : "The meter is read only during a lease"}
      </div>
    </div>
  );
}
