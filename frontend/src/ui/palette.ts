// SPDX-License-Identifier: Apache-2.0
/** Mantine colours for the series of a chart, in an order that keeps neighbours distinct. */
export const SERIES_COLORS = ["cyan", "orange", "violet", "green", "pink", "blue", "yellow", "red"];

export function seriesColor(index: number): string {
  return SERIES_COLORS[index % SERIES_COLORS.length] as string;
}
