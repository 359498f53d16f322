// SPDX-License-Identifier: Apache-2.0
import { Button, TextInput } from "@mantine/core";
import { useState } from "react";
import type { Navigator } from "./navigator";
import { readSeconds, spellSeconds } from "./ticks";
import { type Range, withEdge } from "./viewport";

/** The selection's exact edges, which can be typed, and what can be done with it. */
export function SelectionBar({ navigator }: { navigator: Navigator }) {
  const { selection, range, select, visit, clear } = navigator;
  if (!selection) {
    return (
      <>
        <span className="muted">Drag across the trace to select a range</span>
        <Button variant="default" onClick={() => select(range)}>
          Select this range
        </Button>
      </>
    );
  }
  return (
    <>
      <EdgeField label="From" edge="start" selection={selection} onChange={select} />
      <EdgeField label="To" edge="end" selection={selection} onChange={select} />
      <Button variant="default" onClick={() => visit(selection)}>
        Zoom to it
      </Button>
      <Button variant="default" onClick={clear}>
        Clear
      </Button>
    </>
  );
}

type EdgeProps = {
  label: string;
  edge: keyof Range;
  selection: Range;
  onChange: (selection: Range) => void;
};

function EdgeField({ label, edge, selection, onChange }: EdgeProps) {
  const [typed, setTyped] = useState<string>();
  const time = typed === undefined ? selection[edge] : readSeconds(typed);
  const wanted = time === null ? null : withEdge(selection, edge, time);

  function commit() {
    if (typed !== undefined && wanted) onChange(wanted);
    setTyped(undefined);
  }
  return (
    <TextInput
      size="xs"
      w={156}
      aria-label={`${label}, in seconds`}
      title={wanted ? undefined : "Give a number of seconds, with From before To."}
      leftSection={<span className="muted">{label}</span>}
      leftSectionWidth={label.length * 7 + 16}
      rightSection={<span className="muted">s</span>}
      styles={{ section: { fontSize: 12 } }}
      autoComplete="off"
      error={!wanted}
      value={typed ?? spellSeconds(selection[edge])}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => key === "Enter" && wanted && commit()}
    />
  );
}
