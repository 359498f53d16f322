// SPDX-License-Identifier: Apache-2.0
import { Button, FileButton, SimpleGrid, Stack } from "@mantine/core";
import { useIsMutating, useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { FileUp, Play } from "lucide-react";
import { useRef, useState } from "react";
import { useWhyNot } from "../accounts/permissions";
import { problemsOf } from "../api/errors";
import type { ExperimentInfoOutput } from "../api/generated";
import { formatCount } from "../format/units";
import { bind } from "../forms/bind";
import { FILE_UPLOADS } from "../forms/FileField";
import { ChoiceField, TextField } from "../forms/fields";
import { FormProblems, unmended } from "../forms/problems";
import { SchemaFields } from "../forms/SchemaFields";
import { ActionButton } from "../ui/buttons";
import { Form } from "../ui/Form";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Columns, Panel } from "../ui/Panel";
import { BoardFields } from "./BoardFields";
import { BootFields } from "./BootFields";
import { parseCampaignFile } from "./campaignFile";
import { draftOf, type Edit, paramsSchema, type Start, withExperiment } from "./draft";
import { ExpectFields } from "./ExpectFields";
import { LaunchDialog } from "./LaunchDialog";
import { SameBoardFields } from "./SameBoardFields";
import { SweepFields } from "./SweepFields";
import { mostRuns } from "./sweep";
import { useLaunch } from "./useLaunch";

type Props = { start: Start; experiments: ExperimentInfoOutput[] };

export function CampaignForm({ start, experiments }: Props) {
  const named = (name: unknown) => experiments.find((experiment) => experiment.name === name);
  const [draft, setDraft] = useState(() => draftOf(start, named(start.experiment)));
  const edit: Edit = (change) => setDraft((current) => ({ ...current, ...change }));
  const launching = useLaunch();
  const uploading = useIsMutating(FILE_UPLOADS) > 0;
  const forgetFile = useRef<() => void>(null);
  const loading = useMutation({
    mutationFn: parseCampaignFile,
    onMutate: () => launching.reset(),
    onSuccess: (spec) => setDraft(draftOf(spec, named(spec.experiment))),
    // Or choosing the same file again, once mended, would do nothing.
    onSettled: () => forgetFile.current?.(),
  });

  const experiment = named(draft.experiment);
  const schema = paramsSchema(experiment);
  const field = bind(draft, edit);
  const runs = mostRuns(draft);
  const whyNot = useWhyNot();
  const { forecast } = launching;

  function submit() {
    loading.reset();
    launching.mutate({ draft });
  }

  const actions = (
    <>
      <FileButton resetRef={forgetFile} onChange={(file) => file && loading.mutate(file)}>
        {(props) => (
          <Button {...props} variant="default" leftSection={<FileUp />} loading={loading.isPending}>
            Load a YAML file
          </Button>
        )}
      </FileButton>
      <ActionButton
        type="submit"
        px="md"
        leftSection={<Play />}
        loading={launching.isPending}
        whyNot={whyNot.create ?? (uploading ? "A file is still being uploaded." : undefined)}
      >
        Run
      </ActionButton>
    </>
  );

  return (
    <Form onSubmit={submit}>
      <Page
        title="New campaign"
        trail={<Link to="/campaigns">Campaigns</Link>}
        summary={
          Number.isInteger(runs) &&
          formatCount(runs, "run") + (draft.exclude.length > 0 ? ", less those excluded" : "")
        }
        actions={actions}
      >
        <ErrorNotice title={`${loading.variables?.name} was not loaded`} error={loading.error} />
        <ErrorNotice title="The campaign was not started" error={launching.error} />
        <FormProblems
          value={unmended(problemsOf(launching.error), launching.variables?.draft, draft)}
        >
          <Columns>
            <Stack gap={12}>
              <Panel title="Campaign" padded>
                <SimpleGrid cols={2} spacing={8}>
                  <TextField {...field("name", "Name")} required />
                  <ChoiceField
                    {...field("experiment", "Experiment")}
                    choices={experiments.map(({ name }) => name)}
                    onChange={(name) => {
                      const chosen = named(name);
                      if (chosen) setDraft(withExperiment(draft, chosen));
                    }}
                  />
                </SimpleGrid>
                <TextField {...field("description", "Description")} />
              </Panel>
              <Panel title="Parameters" note={experiment?.description.split("\n")[0]} padded>
                <SchemaFields
                  {...field("params", "Parameters")}
                  schema={schema}
                  root={schema}
                  value={draft.params}
                />
              </Panel>
              {Object.keys(experiment?.roles ?? {}).length > 0 && (
                <Panel title="Between runs" padded>
                  <BootFields draft={draft} edit={edit} />
                </Panel>
              )}
            </Stack>
            <Stack gap={12}>
              <Panel title="Where it runs" padded>
                <BoardFields draft={draft} edit={edit} roles={experiment?.roles ?? {}} />
                <SameBoardFields draft={draft} edit={edit} />
                <ChoiceField
                  {...field("priority", "Priority")}
                  choices={["low", "normal", ...(whyNot.administer ? [] : ["high"])]}
                />
              </Panel>
              <Panel title="Sweep" padded>
                <SweepFields draft={draft} edit={edit} schema={schema} />
              </Panel>
            </Stack>
          </Columns>
          <Panel title="Expectations" padded>
            <ExpectFields
              draft={draft}
              edit={edit}
              metrics={Object.keys(experiment?.metrics ?? {})}
            />
          </Panel>
        </FormProblems>
        {forecast && (
          <LaunchDialog
            draft={draft}
            forecast={forecast}
            launching={launching.isPending}
            onLaunch={() => launching.mutate({ draft, confirmed: forecast })}
            onClose={launching.reset}
          />
        )}
      </Page>
    </Form>
  );
}
