// SPDX-License-Identifier: Apache-2.0
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { scaleFor } from "../format/units";
import { columnsOf, meanLine, valueSpan } from "./curves";
import type { Curve, Lane } from "./lanes";
import { roundStep } from "./ticks";
import { type Range, spanOf } from "./viewport";

/** The room for each lane's value axis, left of the time axis. */
export const GUTTER_PX = 76;
const TITLE_PX = 25;
const SPIKE_PX = 3;
const PIXELS_PER_DOT = 8;
const PIXELS_PER_VALUE_TICK = 30;
const BAND_ALPHA = { alone: 0.38, overlaid: 0.2, spike: 0.7 };

/** A `bare` chart has no title or axes. */
export type Paint = { lines: string[]; grid: string; text: string; bare: boolean };

export type Frame = {
  lane: Lane;
  range: Range;
  ticks: number[];
  width: number;
  height: number;
  fit: boolean;
};

/** One lane's chart: each curve's mean as a line, over a band from its minimum to its maximum. */
export class LanePlot {
  private readonly plot: uPlot;
  private frame: Frame;

  constructor(parent: HTMLElement, frame: Frame, paint: Paint) {
    this.frame = frame;
    const axis = {
      show: !paint.bare,
      grid: { stroke: paint.grid, width: 1 },
      ticks: { show: false },
    };
    const eachCurve = (draw: typeof drawBand) => (plot: uPlot) => {
      plot.ctx.save();
      this.frame.lane.curves.forEach((curve, index) => {
        plot.ctx.fillStyle = paint.lines[index] ?? paint.text;
        draw(plot, curve, this.frame);
      });
      plot.ctx.restore();
    };
    const options: uPlot.Options = {
      // In this mode each series has its own times.
      mode: 2,
      width: frame.width,
      height: frame.height,
      padding: paint.bare ? [3, 0, 2, 0] : [TITLE_PX, 0, 6, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: () => [this.frame.range.start, this.frame.range.end] },
        y: { range: () => valueSpan(this.frame.lane, this.frame.range, this.frame.fit) },
      },
      axes: [
        // The times are written once, above all the lanes.
        { ...axis, scale: "x", size: 0, splits: () => this.frame.ticks, values: () => [] },
        {
          ...axis,
          scale: "y",
          size: GUTTER_PX,
          stroke: paint.text,
          font: `11px ${getComputedStyle(parent).fontFamily}`,
          splits: (_plot, _axis, low, high) => this.valueTicks(low, high),
          values: (_plot, ticks) => this.valueLabels(ticks),
        },
      ],
      series: [
        {},
        ...paint.lines.map((stroke) => ({ stroke, width: 1, paths: uPlot.paths.linear?.() })),
      ],
      hooks: { drawAxes: [eachCurve(drawBand)], draw: [eachCurve(drawSamples)] },
    };
    this.plot = new uPlot(options, dataOf(frame.lane), parent);
  }

  draw(frame: Frame): void {
    const resized = frame.width !== this.frame.width || frame.height !== this.frame.height;
    this.frame = frame;
    if (resized) this.plot.setSize(frame);
    this.plot.setData(dataOf(frame.lane));
  }

  destroy(): void {
    this.plot.destroy();
  }

  private valueTicks(low: number, high: number): number[] {
    if (this.frame.lane.unit === null) return [];
    const most = Math.max(2.7, (this.frame.height - TITLE_PX) / PIXELS_PER_VALUE_TICK);
    const step = roundStep((high - low) / most);
    const first = Math.ceil(low / step);
    return Array.from(
      { length: Math.floor(high / step) - first + 1 },
      (_, i) => (first + i) * step,
    );
  }

  private valueLabels(ticks: number[]): string[] {
    const { unit, factor } = scaleFor(Math.max(...ticks.map(Math.abs)), this.frame.lane.unit ?? "");
    return ticks.map((tick) => `${Number((tick / factor).toPrecision(7))} ${unit}`);
  }
}

function dataOf({ curves }: Lane): uPlot.AlignedData {
  // uPlot's types know only the layout in which series share their times.
  return [null, ...curves.map(meanLine)] as unknown as uPlot.AlignedData;
}

/** A rectangle a pixel, which draws fastest. What stands above its neighbours is darker, to be seen. */
function drawBand(plot: uPlot, curve: Curve, { lane, range }: Frame): void {
  if (curve.raw) return;
  const { ctx, bbox } = plot;
  const alpha = lane.curves.length > 1 ? BAND_ALPHA.overlaid : BAND_ALPHA.alone;
  const columns = columnsOf(curve, range, Math.round(bbox.width));
  const topOf = (value: number) => Math.floor(plot.valToPos(value, "y", true));
  columns.forEach((column, pixel) => {
    if (!column) return;
    const x = Math.round(bbox.left) + pixel;
    const top = topOf(column.high);
    const bottom = Math.ceil(plot.valToPos(column.low, "y", true));
    ctx.globalAlpha = alpha;
    ctx.fillRect(x, top, 1, bottom - top || 1);
    const beside = [columns[pixel - SPIKE_PX], columns[pixel + SPIKE_PX]];
    const highs = beside.flatMap((other) => other?.high ?? []);
    const rise = topOf(Math.max(column.low, ...highs)) - top;
    if (rise < SPIKE_PX) return;
    ctx.globalAlpha = BAND_ALPHA.spike;
    ctx.fillRect(x, top, 1, rise);
  });
}

/** A dot for each sample once they are far apart, and for any that no line reaches. */
function drawSamples(plot: uPlot, curve: Curve, { lane, range, width }: Frame): void {
  if (!curve.raw || lane.unit === null) return;
  const share = ((curve.edges.at(-1) ?? 0) - (curve.edges[0] ?? 0)) / spanOf(range);
  const sparse = (curve.mean.length - 1) * PIXELS_PER_DOT <= share * width;
  curve.mean.forEach((value, sample) => {
    const time = curve.edges[sample] as number;
    const alone = curve.mean[sample - 1] === null || curve.mean[sample + 1] === null;
    if (value === null || time < range.start || time > range.end || !(sparse || alone)) return;
    const [x, y] = [plot.valToPos(time, "x", true), plot.valToPos(value, "y", true)];
    plot.ctx.beginPath();
    plot.ctx.arc(x, y, 2.5 * devicePixelRatio, 0, 2 * Math.PI);
    plot.ctx.fill();
  });
}
