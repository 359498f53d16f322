// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import type { ExperimentInfoOutput } from "../api/generated";
import { queries } from "../api/queries";
import { NotFound } from "../shell/DeadEnds";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { LoadedPage } from "../ui/LoadedPage";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { CampaignForm } from "./CampaignForm";

export function NewCampaignPage() {
  const search = useSearch({ from: "/lab/campaigns/new" });
  const { template, copy, image, experiment = "shell" } = search;
  return (
    <Loaded key={JSON.stringify(search)} query={useQuery(queries.experiments())}>
      {(experiments) => {
        const first = experiments.find(({ name }) => name === experiment) ?? experiments[0];
        if (!first) return <NoExperiments />;
        if (copy) return <FromCampaign id={copy} experiments={experiments} />;
        if (template) return <FromTemplate name={template} experiments={experiments} />;
        const start = { name: "", experiment: first.name, image: image ?? null };
        return <CampaignForm start={start} experiments={experiments} />;
      }}
    </Loaded>
  );
}

type Choices = { experiments: ExperimentInfoOutput[] };

function FromCampaign({ id, experiments }: Choices & { id: number }) {
  return (
    <LoadedPage query={useQuery(queries.campaign(id))}>
      {/* The new runs need not come from the commit that the old ones did. */}
      {({ spec }) => <CampaignForm start={{ ...spec, commit: null }} experiments={experiments} />}
    </LoadedPage>
  );
}

function FromTemplate({ name, experiments }: Choices & { name: string }) {
  return (
    <Loaded query={useQuery(queries.templates())}>
      {(templates) => {
        const spec = templates.find((template) => template.name === name);
        if (!spec) return <NotFound reason={`There is no ready-made campaign named ${name}.`} />;
        return <CampaignForm start={spec} experiments={experiments} />;
      }}
    </Loaded>
  );
}

function NoExperiments() {
  return (
    <Page title="New campaign">
      <Panel>
        <Empty>
          No worker has offered an experiment. <code>boardyard doctor</code> says what is missing.
        </Empty>
      </Panel>
    </Page>
  );
}
