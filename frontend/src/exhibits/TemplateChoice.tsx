// SPDX-License-Identifier: Apache-2.0
import { Group, Radio } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import type { FileRequest } from "../api/generated";
import { oneOf } from "../shell/search";

export type Template = NonNullable<FileRequest["template"]>;

const TEMPLATES = ["acm", "ieee", "usenix"] as const satisfies Template[];

/** A paper takes months, so the browser remembers the choice. */
export function useTemplate() {
  const [kept, keep] = useLocalStorage<string>({ key: "paper-template", defaultValue: "acm" });
  return [oneOf(TEMPLATES)(kept) ?? "acm", keep] as const;
}

type Props = { value: Template; onChange: (template: string) => void };

export function TemplateChoice(props: Props) {
  return (
    <Radio.Group label="At the column widths of" {...props}>
      <Group mt={6}>
        {TEMPLATES.map((template) => (
          <Radio key={template} size="xs" value={template} label={template.toUpperCase()} />
        ))}
      </Group>
    </Radio.Group>
  );
}
