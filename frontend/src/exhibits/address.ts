// SPDX-License-Identifier: Apache-2.0
import { sequenceOf, text } from "../shell/search";

/** The cells whose runs are listed, on any page that shows exhibits. */
export const CELLS_QUERY = {
  /** Each by the values in its row's headings, and then in its column's. */
  cells: sequenceOf(sequenceOf(text)),
  /** The exhibit's name, where the page has several. */
  of: text,
};
