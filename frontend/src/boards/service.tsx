// SPDX-License-Identifier: Apache-2.0
import { TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { Board } from "../api/generated";
import { ActionButton } from "../ui/buttons";
import { FormDialog } from "../ui/FormDialog";
import { ErrorNotice, Notice } from "../ui/Notice";
import { pathOf } from "./queries";

export function MaintenanceButton({ board }: { board: Board }) {
  const [asking, { open, close }] = useDisclosure();
  const [reason, setReason] = useState("");
  const whyNot = useWhyNot().administer;
  const beginning = useMutation({
    mutationFn: () =>
      unwrap(
        api.PUT("/api/boards/{name}/maintenance", { params: pathOf(board.name), body: { reason } }),
      ),
    onSuccess: close,
  });
  if (board.maintenance) return null;
  return (
    <>
      <ActionButton variant="default" whyNot={whyNot} onClick={open}>
        Maintenance
      </ActionButton>
      {asking && (
        <FormDialog
          title={`Take ${board.name} out of service`}
          submitLabel="Begin maintenance"
          pending={beginning.isPending}
          onSubmit={beginning.mutate}
          onClose={close}
        >
          <TextInput
            label="Reason"
            description="What holds the board now finishes. After that, only admins can lease it."
            required
            data-autofocus
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
          <ErrorNotice error={beginning.error} />
        </FormDialog>
      )}
    </>
  );
}

export function ServiceNotices({ board }: { board: Board }) {
  const whyNot = useWhyNot().administer;
  const ending = useMutation({
    mutationFn: (what: "maintenance" | "quarantine") =>
      unwrap<unknown>(api.DELETE(`/api/boards/{name}/${what}`, { params: pathOf(board.name) })),
  });
  const end = (what: "maintenance" | "quarantine") => (
    <ActionButton variant="default" whyNot={whyNot} onClick={() => ending.mutate(what)}>
      End {what}
    </ActionButton>
  );
  return (
    <>
      {board.maintenance && (
        <Notice tone="warn" title="In maintenance" action={end("maintenance")}>
          {board.maintenance}
        </Notice>
      )}
      {board.quarantine && (
        <Notice
          tone="bad"
          title="In quarantine, until a health check passes"
          action={end("quarantine")}
        >
          {board.quarantine}
        </Notice>
      )}
      <ErrorNotice error={ending.error} />
    </>
  );
}
