// SPDX-License-Identifier: Apache-2.0
import { bind } from "../forms/bind";
import { BooleanField, SpeltField } from "../forms/fields";
import { readList } from "../forms/spelling";
import type { Draft, Edit } from "./draft";

export function SameBoardFields({ draft, edit }: { draft: Draft; edit: Edit }) {
  const held = draft.same_board !== false;
  const field = bind(draft, edit);
  return (
    <>
      <BooleanField
        {...field("same_board", "Hold compared runs to one board")}
        path={["held"]}
        value={held}
      />
      {held && (
        <SpeltField
          {...field("same_board", "Compared parameters")}
          placeholder="All"
          description="Runs that differ only in these share a board. Others may use other boards."
          spell={(names) => (Array.isArray(names) ? names.join(", ") : "")}
          read={(text) => (text.trim() ? readList(text, "string") : true)}
        />
      )}
    </>
  );
}
