// SPDX-License-Identifier: Apache-2.0
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { scaleFor } from "../format/units";
import { type Lane, meanLine, valueSpan } from "./lanes";
import { roundStep } from "./ticks";
import type { Range } from "./viewport";

/** The room for each lane's value axis, left of the time axis. */
export const GUTTER_PX = 64;
const TITLE_PX = 25;
const PIXELS_PER_DOT = 8;

export type Paint = { line: string; band: string; grid: string; text: string };
export type Frame = { lane: Lane; range: Range; ticks: number[]; width: number; height: number };

/** One lane's chart: the mean as a line, over a band from the minimum to the maximum. */
export class LanePlot {
  private readonly plot: uPlot;
  private frame: Frame;

  constructor(parent: HTMLElement, frame: Frame, paint: Paint) {
    this.frame = frame;
    const grid = { stroke: paint.grid, width: 1 };
    const options: uPlot.Options = {
      width: frame.width,
      height: frame.height,
      padding: [TITLE_PX, 0, 6, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: () => [this.frame.range.start, this.frame.range.end] },
        y: { range: () => valueSpan(this.frame.lane, this.frame.range) },
      },
      axes: [
        // The times are written once, above all the lanes.
        { size: 0, grid, ticks: { show: false }, splits: () => this.frame.ticks, values: () => [] },
        {
          size: GUTTER_PX,
          grid,
          ticks: { show: false },
          stroke: paint.text,
          font: `11px ${getComputedStyle(parent).fontFamily}`,
          splits: (_plot, _axis, low, high) => this.valueTicks(low, high),
          values: (_plot, ticks) => this.valueLabels(ticks),
        },
      ],
      series: [{}, { stroke: paint.line, width: 1, points: { show: false } }],
      hooks: {
        drawAxes: [(plot) => this.drawBand(plot, paint.band)],
        draw: [(plot) => this.drawSamples(plot, paint.line)],
      },
    };
    this.plot = new uPlot(options, meanLine(frame.lane), parent);
  }

  draw(frame: Frame): void {
    const resized = frame.width !== this.frame.width || frame.height !== this.frame.height;
    this.frame = frame;
    if (resized) this.plot.setSize(frame);
    this.plot.setData(meanLine(frame.lane));
  }

  destroy(): void {
    this.plot.destroy();
  }

  private valueTicks(low: number, high: number): number[] {
    if (this.frame.lane.unit === null) return [];
    const step = roundStep((high - low) / (this.frame.height > 100 ? 5 : 2.5));
    const first = Math.ceil(low / step);
    return Array.from(
      { length: Math.floor(high / step) - first + 1 },
      (_, i) => (first + i) * step,
    );
  }

  private valueLabels(ticks: number[]): string[] {
    const { unit, factor } = scaleFor(Math.max(...ticks.map(Math.abs)), this.frame.lane.unit ?? "");
    return ticks.map((tick) => `${Number((tick / factor).toPrecision(6))} ${unit}`);
  }

  /** Each bucket is at least a pixel wide, so no spike is lost. Rectangles also draw fastest. */
  private drawBand(plot: uPlot, color: string): void {
    const { edges, min, max, raw } = this.frame.lane;
    if (raw) return;
    const { left, width } = plot.bbox;
    plot.ctx.save();
    plot.ctx.fillStyle = color;
    max.forEach((high, bucket) => {
      const start = Math.floor(plot.valToPos(edges[bucket] as number, "x", true));
      const end = Math.floor(plot.valToPos(edges[bucket + 1] as number, "x", true));
      if (high === null || end < left || start > left + width) return;
      const x = Math.min(Math.max(start, left), left + width - 1);
      const top = Math.floor(plot.valToPos(high, "y", true));
      const bottom = Math.ceil(plot.valToPos(min[bucket] ?? high, "y", true));
      plot.ctx.fillRect(x, top, Math.max(1, Math.min(end, left + width) - x), bottom - top || 1);
    });
    plot.ctx.restore();
  }

  /** A dot for each sample once they are far apart, and for any that no line reaches. */
  private drawSamples(plot: uPlot, color: string): void {
    const { lane, range, width } = this.frame;
    if (!lane.raw || lane.unit === null) return;
    const sparse = lane.mean.length * PIXELS_PER_DOT <= width;
    plot.ctx.save();
    plot.ctx.fillStyle = color;
    lane.mean.forEach((value, sample) => {
      const time = lane.edges[sample] as number;
      const alone = lane.mean[sample - 1] === null || lane.mean[sample + 1] === null;
      if (value === null || time < range.start || time > range.end || !(sparse || alone)) return;
      const [x, y] = [plot.valToPos(time, "x", true), plot.valToPos(value, "y", true)];
      plot.ctx.beginPath();
      plot.ctx.arc(x, y, 2.5 * devicePixelRatio, 0, 2 * Math.PI);
      plot.ctx.fill();
    });
    plot.ctx.restore();
  }
}
