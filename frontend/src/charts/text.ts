// SPDX-License-Identifier: Apache-2.0
/** SVG does not wrap or cut text, so room for it is reckoned from its length. */

const PIXELS_PER_CHARACTER = 6.6;

export const LINE_HEIGHT = 18;

export function widthOf(texts: string[]): number {
  return Math.ceil(
    texts.reduce((most, text) => Math.max(most, text.length), 0) * PIXELS_PER_CHARACTER,
  );
}

export function cutTo(text: string, pixels: number): string {
  const most = Math.floor(pixels / PIXELS_PER_CHARACTER);
  if (text.length <= most) return text;
  return most < 2 ? "" : `${[...text].slice(0, most - 1).join("")}…`;
}
