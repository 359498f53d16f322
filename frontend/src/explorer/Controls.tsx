// SPDX-License-Identifier: Apache-2.0
import { Group, SegmentedControl } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { Answer } from "../api/generated";
import { KIND_NAMES, type Kind } from "../exhibits/words";
import { Opener } from "../ui/Opener";
import { KINDS } from "./address";
import { withKind } from "./edits";
import classes from "./explorer.module.css";
import { FilterAdder, Filters } from "./FilterFields";
import { LabelFields } from "./LabelFields";
import { LookFields } from "./LookFields";
import type { Editing } from "./options";
import { MetricChoice, SideChoices } from "./PivotFields";
import { BaselineFields, DirectionFields, StatisticFields } from "./StatisticFields";
import { TraceFields } from "./TraceFields";

const FOLDS = {
  "Title, axes and marks": LookFields,
  "Labels for the paper": LabelFields,
};

type Props = {
  /** The field that says where the runs come from. */
  source: ReactNode;
  /** Undefined until it is known what there is to ask about. */
  editing: Editing | undefined;
  answer: Answer | undefined;
};

export function Controls({ source, editing, answer }: Props) {
  return (
    <div className={classes.controls}>
      {editing && <KindChoice {...editing} />}
      <div className={classes.line}>
        {source}
        {editing && <MetricChoice {...editing} />}
      </div>
      {editing && (
        <>
          <SideChoices {...editing} />
          <div className={classes.line}>
            <StatisticFields {...editing} />
            <BaselineFields {...editing} />
            <DirectionFields {...editing} />
            <TraceFields {...editing} />
            <FilterAdder {...editing} />
          </div>
          <div className={classes.line}>
            <Filters {...editing} />
          </div>
          <Looks editing={editing} answer={answer} />
        </>
      )}
    </div>
  );
}

function KindChoice({ exhibit, survey, onChange }: Editing) {
  return (
    <SegmentedControl
      size="xs"
      aria-label="Kind"
      className={classes.kinds}
      color="cyan"
      withItemsBorders={false}
      transitionDuration={0}
      data={KINDS.map((value) => ({ value, label: KIND_NAMES[value] }))}
      value={exhibit.kind}
      onChange={(kind) => onChange(withKind(exhibit, kind as Kind, survey))}
    />
  );
}

function Looks({ editing, answer }: { editing: Editing; answer: Answer | undefined }) {
  const [opened, setOpened] = useState<keyof typeof FOLDS>();
  const Fields = opened && FOLDS[opened];
  return (
    <>
      <Group gap="8px 20px">
        {(Object.keys(FOLDS) as (keyof typeof FOLDS)[]).map((fold) => (
          <Opener
            key={fold}
            opened={opened === fold}
            onClick={() => setOpened(opened === fold ? undefined : fold)}
          >
            {fold}
          </Opener>
        ))}
      </Group>
      {Fields && <Fields {...editing} answer={answer} />}
    </>
  );
}
