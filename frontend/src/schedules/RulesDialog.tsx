// SPDX-License-Identifier: Apache-2.0
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { problemsOf } from "../api/errors";
import { FormProblems, unmended } from "../forms/problems";
import { FormDialog } from "../ui/FormDialog";
import { ErrorNotice } from "../ui/Notice";
import { RuleFields, type Rules } from "./RuleFields";

type Props = {
  title: string;
  initial: Rules;
  /** Names to offer for watching. */
  figures: string[];
  save: (rules: Rules) => Promise<unknown>;
  onClose: () => void;
};

export function RulesDialog({ title, initial, figures, save, onClose }: Props) {
  const [rules, setRules] = useState(initial);
  const saving = useMutation({ mutationFn: save, onSuccess: onClose });
  const problems = problemsOf(saving.error).map((problem) =>
    problem.path[0] === "rules" ? { ...problem, path: problem.path.slice(1) } : problem,
  );
  const metrics = figures.map((name) => name.replace(/\[.*/, ""));
  return (
    <FormDialog
      title={title}
      submitLabel="Save schedule"
      pending={saving.isPending}
      onSubmit={() => saving.mutate(rules)}
      onClose={onClose}
    >
      <ErrorNotice error={saving.error} />
      <FormProblems value={unmended(problems, saving.variables, rules)}>
        <RuleFields
          rules={rules}
          edit={(change) => setRules((current) => ({ ...current, ...change }))}
          figures={[...new Set([...metrics, ...figures])]}
        />
      </FormProblems>
    </FormDialog>
  );
}
