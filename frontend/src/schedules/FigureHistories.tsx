// SPDX-License-Identifier: Apache-2.0
import type { FigureCheck, Firing, Quantity } from "../api/generated";
import { formatMoment } from "../format/time";
import { formatValue } from "../format/units";
import { type Column, DataTable } from "../ui/DataTable";
import { OriginTag, Reading } from "../ui/labels";
import { Panel } from "../ui/Panel";

type Point = FigureCheck & { actual: Quantity; firing: Firing };

/** One figure's values of one unit and origin, oldest first. */
type History = { key: string; points: Point[]; last: Point };

const COLUMNS: Column<History>[] = [
  { header: "Figure", cell: ({ last }) => <code>{last.figure}</code> },
  { header: "Origin", cell: ({ last }) => <OriginTag origin={last.actual.origin} /> },
  { header: "History", cell: ({ points }) => <Sparkline points={points} /> },
  { header: "Last", numeric: true, cell: ({ last }) => <Reading {...last.actual} /> },
  {
    header: "Median before",
    numeric: true,
    cell: ({ last: { median, actual } }) =>
      median === null ? "none yet" : <Reading value={median} unit={actual.unit} />,
  },
  {
    header: "Change",
    numeric: true,
    cell: ({ last }) =>
      last.change_pct !== null && (
        <span style={{ color: regressed(last) ? "var(--bad)" : undefined }}>
          {last.change_pct > 0 && "+"}
          {last.change_pct.toFixed(1)}%
        </span>
      ),
  },
];

export function FigureHistories({ firings }: { firings: Firing[] }) {
  const histories = new Map<string, History>();
  for (const firing of firings.toReversed()) {
    for (const { actual, ...check } of firing.checks) {
      if (!actual) continue;
      const key = JSON.stringify([check.figure, actual.unit, actual.origin]);
      const last = { ...check, actual, firing };
      histories.set(key, { key, points: [...(histories.get(key)?.points ?? []), last], last });
    }
  }
  if (histories.size === 0) return null;
  return (
    <Panel title="Watched figures" note="Over the firings below">
      <DataTable
        label="Watched figures"
        rows={[...histories.values()]}
        columns={COLUMNS}
        rowKey={({ key }) => key}
      />
    </Panel>
  );
}

const regressed = ({ flagged, firing }: Point) => flagged && firing.state === "regressed";

const [WIDTH, HEIGHT, MARGIN] = [360, 44, 6];

function Sparkline({ points }: { points: Point[] }) {
  const values = points.map(({ actual }) => actual.value);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const dots = points.map((point, position) => {
    const { value, unit } = point.actual;
    const height = most > least ? (value - least) / (most - least) : 0.5;
    return {
      point,
      text: formatValue(value, unit),
      x: MARGIN + (position * (WIDTH - 2 * MARGIN)) / Math.max(points.length - 1, 1),
      y: HEIGHT - MARGIN - height * (HEIGHT - 2 * MARGIN),
    };
  });
  return (
    <svg
      role="img"
      aria-label={`Oldest first: ${dots.map(({ text }) => text).join(", ")}`}
      style={{ display: "block", width: WIDTH, height: HEIGHT }}
    >
      <polyline
        points={dots.map(({ x, y }) => `${x},${y}`).join(" ")}
        fill="none"
        stroke="var(--muted)"
      />
      {dots.map(({ point, text, x, y }) => (
        <circle
          key={point.firing.id}
          cx={x}
          cy={y}
          r={regressed(point) ? 5 : 3}
          fill={regressed(point) ? "var(--bad)" : "var(--accent)"}
        >
          <title>{`${text}, ${formatMoment(point.firing.fired_at)}`}</title>
        </circle>
      ))}
    </svg>
  );
}
