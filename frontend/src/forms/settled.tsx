// SPDX-License-Identifier: Apache-2.0
/** Fields that pass their text on when it is left or entered, so that each is one step for Back. */
import { TextInput, type TextInputProps } from "@mantine/core";
import { type Ref, useState } from "react";
import { readNumber } from "./spelling";

type Look = Omit<TextInputProps, "value" | "onChange">;

type TextProps = Look & {
  ref?: Ref<HTMLInputElement>;
  value: string;
  /** Why this text cannot be taken, if it cannot. */
  whyNot?: (text: string) => string | undefined;
  onSettle: (text: string) => void;
};

export function SettledText({ value, whyNot, onSettle, ...look }: TextProps) {
  const [draft, setDraft] = useState<{ from: string; text: string; fault?: string }>();
  const current = draft?.from === value ? draft : undefined;

  function settle() {
    const fault = current && whyNot?.(current.text);
    setDraft(fault ? { ...current, fault } : undefined);
    if (current && !fault && current.text !== value) onSettle(current.text);
  }

  return (
    <TextInput
      size="xs"
      maxLength={500}
      {...look}
      value={current?.text ?? value}
      error={current?.fault ?? look.error}
      onChange={({ target }) => setDraft({ from: value, text: target.value })}
      onBlur={settle}
      onKeyDown={({ key }) => key === "Enter" && settle()}
    />
  );
}

type NumberProps = Look & {
  value: number | null;
  takes?: (value: number) => boolean;
  /** Is shown when the text is not taken. */
  wanted?: string;
  onSettle: (value: number | null) => void;
};

/** An empty field is null. */
export function SettledNumber({
  value,
  takes,
  wanted = "Give a number.",
  onSettle,
  ...look
}: NumberProps) {
  function whyNot(text: string) {
    const read = readNumber(text);
    return typeof read === "string" || (read !== undefined && takes && !takes(read))
      ? wanted
      : undefined;
  }
  return (
    <SettledText
      w={96}
      {...look}
      value={String(value ?? "")}
      whyNot={whyNot}
      onSettle={(text) => onSettle((readNumber(text) as number | undefined) ?? null)}
    />
  );
}
