// SPDX-License-Identifier: Apache-2.0
import { Modal } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useWhyNot } from "../accounts/permissions";
import { queries } from "../api/queries";
import { ActionButton } from "../ui/buttons";
import { ErrorNotice } from "../ui/Notice";
import { draftOf } from "./draft";
import { LaunchDialog } from "./LaunchDialog";
import { useLaunch } from "./useLaunch";

type Props = { name: string; label: string; primary?: boolean };

/** Launches a ready-made campaign as it is. */
export function RunTemplate({ name, label, primary }: Props) {
  const spec = useQuery(queries.templates()).data?.find((template) => template.name === name);
  const experiments = useQuery(queries.experiments()).data;
  const experiment = experiments?.find((each) => each.name === spec?.experiment);
  const draft = spec && experiment && draftOf(spec, experiment);
  const launching = useLaunch();
  return (
    <>
      <ActionButton
        variant={primary ? "filled" : "default"}
        leftSection={primary && <Play />}
        aria-label={`${label}: ${name}`}
        loading={launching.isPending}
        whyNot={useWhyNot().create ?? (draft ? undefined : `No lab host offers ${name}.`)}
        onClick={() => draft && launching.mutate({ draft })}
      >
        {label}
      </ActionButton>
      {draft && launching.forecast && (
        <LaunchDialog
          draft={draft}
          forecast={launching.forecast}
          launching={launching.isPending}
          onLaunch={() => launching.mutate({ draft, confirmed: launching.forecast })}
          onClose={launching.reset}
        />
      )}
      <Modal
        opened={launching.isError}
        onClose={launching.reset}
        title={`${name} was not started`}
        closeButtonProps={{ "aria-label": "Close" }}
      >
        <ErrorNotice error={launching.error} />
      </Modal>
    </>
  );
}
