// SPDX-License-Identifier: Apache-2.0
import { Box, Button, Group, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { hashKey, useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import { describeError, describeProblem, problemsOf } from "../api/errors";
import type { ImportOptions, ImportPreview, ImportRequest } from "../api/generated";
import { useNewest } from "../api/useNewest";
import { formatCount } from "../format/units";
import { FormProblems } from "../forms/problems";
import { ActionButton } from "../ui/buttons";
import { Loading } from "../ui/Loaded";
import { ErrorNotice, Notice, Warnings } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { withoutFlags } from "./advice";
import { ColumnTable } from "./ColumnTable";
import classes from "./imports.module.css";
import { OptionFields } from "./OptionFields";

const TYPING_MS = 250;

type Props = {
  files: Omit<ImportRequest, "options">;
  /** Why the import must wait, whatever the preview says. */
  whyNotYet: string | undefined;
};

/** Shows how an uploaded file would be read, takes corrections, and imports it. */
export function Review({ files, whyNotYet }: Props) {
  const navigate = useNavigate();
  const [options, setOptions] = useState<ImportOptions>({});
  const [settled] = useDebouncedValue(options, TYPING_MS);
  const request = { ...files, options };
  const previewing = useNewest("import preview", { ...files, options: settled }, async (body) => ({
    asked: hashKey([body]),
    preview: await unwrap(api.POST("/api/imports/preview", { body })),
  }));
  // A mistyped option must not take the columns away.
  const [preview, setPreview] = useState<ImportPreview>();
  if (previewing.data && previewing.data.preview !== preview) setPreview(previewing.data.preview);

  const importing = useMutation({
    mutationFn: (body: ImportRequest) => unwrap(api.POST("/api/imports", { body })),
  });
  function change(changed: ImportOptions) {
    if (!importing.isPending) importing.reset();
    setOptions({ ...options, ...changed });
  }
  function start() {
    importing.mutate(request, {
      onSuccess: ({ id }) => navigate({ to: "/traces/$id", params: { id } }),
    });
  }

  if (!preview) {
    const { error, refetch } = previewing;
    return error ? (
      <ErrorNotice title="The file was not read" error={error} onRetry={refetch} />
    ) : (
      <Loading />
    );
  }
  const { problems = [], warnings = [], columns = [], rails = [] } = preview;
  const blocked = problems.length > 0 || previewing.error !== null;
  const current = previewing.data?.asked === hashKey([request]);
  const unfit = blocked ? "Mend what blocks the import first." : undefined;
  const whyNot = whyNotYet ?? unfit ?? (current ? undefined : "The preview is being updated.");
  const choices = options.columns ?? [];

  return (
    <>
      {columns.length > 0 && (
        <Panel
          title="Columns"
          note={[preview.format, preview.time_basis].filter(Boolean).join(" · ")}
          actions={
            choices.length > 0 && (
              <Button variant="default" onClick={() => change({ columns: [] })}>
                Undo corrections
              </Button>
            )
          }
        >
          <ColumnTable
            preview={preview}
            choices={choices}
            onChange={(columns) => change({ columns })}
          />
        </Panel>
      )}
      <ErrorNotice title="This blocks the import" error={previewing.error} />
      {problems.length > 0 && !previewing.error && (
        <Notice tone="bad" title="This blocks the import">
          {withoutFlags(problems.map(describeProblem).join("\n"))}
        </Notice>
      )}
      <Warnings warnings={warnings.map(withoutFlags)} />
      <Panel title="What the file does not say" note="All optional" padded>
        <FormProblems value={problemsOf(previewing.error)}>
          <OptionFields
            options={options}
            rails={rails}
            totalRail={preview.total_rail ?? null}
            onChange={change}
          />
        </FormProblems>
      </Panel>
      <Group justify="flex-end" gap={12} className={classes.finish}>
        {importing.error && (
          <Box w="100%">
            <Notice tone="bad" title="The file was not imported">
              {withoutFlags(describeError(importing.error).message)}
            </Notice>
          </Box>
        )}
        <Text c="dimmed" role="status" flex={1} truncate>
          {importing.isPending
            ? "Reading the whole file…"
            : blocked
              ? "Not ready: see what blocks the import."
              : `Ready: ${outcomeOf(preview)}`}
        </Text>
        <ActionButton px="md" loading={importing.isPending} whyNot={whyNot} onClick={start}>
          Import
        </ActionButton>
      </Group>
    </>
  );
}

function outcomeOf({ rails = [], windows }: ImportPreview): string {
  return `${formatCount(rails.length, "rail")} (${rails.join(", ")})${windows ? `, ${formatCount(windows, "window")}` : ""}`;
}
