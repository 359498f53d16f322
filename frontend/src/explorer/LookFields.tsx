// SPDX-License-Identifier: Apache-2.0
import { Button, Checkbox, NativeSelect } from "@mantine/core";
import { Plus, X } from "lucide-react";
import type { Answer, ReferenceOutput } from "../api/generated";
import { isFigure } from "../exhibits/words";
import { SettledNumber, SettledText } from "../forms/settled";
import { IconButton } from "../ui/buttons";
import { isCurves, ranksCells } from "./edits";
import classes from "./explorer.module.css";
import type { Editing } from "./options";

const MAX_REFERENCES = 10;
const MAX_DECIMALS = 12;

type Props = Editing & { answer: Answer | undefined };

/** How the exhibit looks, as against what it holds. */
export function LookFields({ answer, ...editing }: Props) {
  const { exhibit, onChange } = editing;
  const { kind } = exhibit;
  const hasAxes = isFigure(kind) && kind !== "heatmap";
  const numericX = hasAxes && kind !== "bar" && (exhibit.log_x || !answer?.chart?.x.categories);

  const toggle = (field: "mark_best" | "intervals" | "log_x" | "log_y" | "wide", label: string) => (
    <Checkbox
      size="xs"
      className={classes.toggle}
      label={label}
      checked={exhibit[field]}
      onChange={({ target }) => onChange({ ...exhibit, [field]: target.checked })}
    />
  );
  return (
    <>
      <div className={classes.line}>
        <SettledText
          label="Title"
          flex="1 1 260px"
          placeholder={answer?.title}
          value={exhibit.title}
          onSettle={(title) => onChange({ ...exhibit, title })}
        />
        {!isCurves(kind) && (
          <SettledNumber
            label="Decimals"
            placeholder="As needed"
            value={exhibit.decimals}
            takes={(count) => Number.isInteger(count) && count >= 0 && count <= MAX_DECIMALS}
            wanted={`From 0 to ${MAX_DECIMALS}.`}
            onSettle={(decimals) => onChange({ ...exhibit, decimals })}
          />
        )}
        {numericX && kind !== "trace" && toggle("log_x", "Log x")}
        {isFigure(kind) && toggle("log_y", hasAxes ? "Log y" : "Log shades")}
        {ranksCells(kind) && toggle("mark_best", "Mark each column's best")}
        {!isCurves(kind) && toggle("intervals", hasAxes ? "Error bars" : "Intervals in the paper")}
        {kind !== "number" && toggle("wide", "Across both of a paper's columns")}
      </div>
      {hasAxes && <References {...editing} numericX={numericX} answer={answer} />}
    </>
  );
}

function References({ exhibit, onChange, numericX, answer }: Props & { numericX: boolean }) {
  const { references } = exhibit;
  const keep = (references: ReferenceOutput[]) => onChange({ ...exhibit, references });
  // A new line starts among the data, where it can be seen.
  const drawn = answer?.chart?.series[0]?.points[0]?.y ?? answer?.chart?.curves[0]?.y.at(-1) ?? 1;
  const fresh: ReferenceOutput = { axis: "y", value: Number(drawn.toPrecision(2)), label: "" };
  return (
    <div className={classes.line}>
      {references.map((line, index) => {
        const edit = (change: Partial<ReferenceOutput>) =>
          keep(references.with(index, { ...line, ...change }));
        const name = `Reference ${index + 1}`;
        return (
          <div key={name} className={classes.reference}>
            <NativeSelect
              size="xs"
              aria-label={`${name} axis`}
              data={(numericX || line.axis === "x" ? ["x", "y"] : ["y"]).map((value) => ({
                value,
                label: `${value} =`,
              }))}
              value={line.axis}
              onChange={({ target }) => edit({ axis: target.value as "x" | "y" })}
            />
            <SettledNumber
              aria-label={`${name} value`}
              value={line.value}
              onSettle={(value) => edit({ value: value ?? line.value })}
            />
            <SettledText
              aria-label={`${name} label`}
              placeholder="Label"
              w={130}
              value={line.label}
              onSettle={(label) => edit({ label })}
            />
            <IconButton
              label={`Remove ${name}`}
              onClick={() => keep(references.toSpliced(index, 1))}
            >
              <X />
            </IconButton>
          </div>
        );
      })}
      {references.length < MAX_REFERENCES && (
        <Button
          variant="default"
          leftSection={<Plus />}
          onClick={() => keep([...references, fresh])}
        >
          Add a reference line
        </Button>
      )}
    </div>
  );
}
