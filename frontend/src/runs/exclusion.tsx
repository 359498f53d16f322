// SPDX-License-Identifier: Apache-2.0
import { type ButtonProps, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { Exclusion } from "../api/generated";
import { ActionButton } from "../ui/buttons";
import { FormDialog } from "../ui/FormDialog";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Moment } from "../ui/times";

const PATH = "/api/runs/{run_id}/exclusion";

type Excludable = { id: number; state: string; exclusion?: Exclusion | null };

/** Buttons that exclude runs and take them back. The page shows the dialog and the error. */
export function useExcluding() {
  const [asked, setAsked] = useState<number>();
  const whyNot = useWhyNot();
  const takingBack = useMutation({
    mutationFn: (run_id: number) => unwrap(api.DELETE(PATH, { params: { path: { run_id } } })),
  });

  function button({ id, state, exclusion }: Excludable, owner: string, size?: ButtonProps["size"]) {
    if (state !== "passed" && !exclusion) return null;
    return (
      <ActionButton
        variant="default"
        size={size}
        aria-label={exclusion ? `Take back run ${id}` : `Exclude run ${id}`}
        whyNot={whyNot.change(owner)}
        loading={takingBack.isPending && takingBack.variables === id}
        onClick={() => (exclusion ? takingBack.mutate(id) : setAsked(id))}
      >
        {exclusion ? "Take back" : "Exclude"}
      </ActionButton>
    );
  }

  const dialog = asked && <ExcludeDialog run_id={asked} onClose={() => setAsked(undefined)} />;
  return { button, dialog, error: takingBack.error };
}

function ExcludeDialog({ run_id, onClose }: { run_id: number; onClose: () => void }) {
  const [reason, setReason] = useState("");
  const [tried, setTried] = useState(false);
  const excluding = useMutation({
    mutationFn: () => unwrap(api.PUT(PATH, { params: { path: { run_id } }, body: { reason } })),
    onSuccess: onClose,
  });
  const blank = reason.trim() === "";
  return (
    <FormDialog
      title={`Exclude run ${run_id}`}
      submitLabel="Exclude"
      pending={excluding.isPending}
      onSubmit={() => (blank ? setTried(true) : excluding.mutate())}
      onClose={onClose}
    >
      <Text>
        It stops counting in everyone's tables and figures, and exports list it with your reason.
        Reports keep their numbers until they are refreshed. You can take it back.
      </Text>
      <TextInput
        label="Reason"
        data-autofocus
        maxLength={500}
        error={tried && blank && "Say why this run should not count."}
        value={reason}
        onChange={({ target }) => setReason(target.value)}
      />
      <ErrorNotice error={excluding.error} />
    </FormDialog>
  );
}

export function ExclusionNotice({ exclusion }: { exclusion: Exclusion | null }) {
  if (!exclusion) return null;
  return (
    <Notice tone="warn" title={`Run ${exclusion.run} is excluded from tables and figures`}>
      {exclusion.reason}
      <Text size="xs" c="dimmed" mt={2}>
        By {exclusion.by}, <Moment at={exclusion.at} />
      </Text>
    </Notice>
  );
}
