// SPDX-License-Identifier: Apache-2.0
import { Box } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { Build } from "../api/generated";
import { hasEnded, whyNotCancel } from "../api/states";
import { LogPanel } from "../logs/LogPanel";
import { Cause } from "../runs/Cause";
import { ActionButton, ButtonLink } from "../ui/buttons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { LoadedPage } from "../ui/LoadedPage";
import { StateBadge } from "../ui/labels";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Elapsed, Moment } from "../ui/times";
import { IncludedRecordings } from "./IncludedRecordings";
import { buildQueries } from "./queries";
import { useStartBuild } from "./useStartBuild";

const route = getRouteApi("/lab/builds/$id");

export function BuildPage() {
  const { id } = route.useParams();
  return (
    <LoadedPage query={useQuery(buildQueries.build(id))}>
      {(build) => <BuildDetails key={id} build={build} />}
    </LoadedPage>
  );
}

function BuildDetails({ build }: { build: Build }) {
  const { id, image, image_id, log_id, state, started_at } = build;
  const { source } = route.useSearch();
  const navigate = route.useNavigate();
  const whyNot = useWhyNot();
  const starting = useStartBuild();
  const params = { path: { build_id: id } };
  return (
    <Page
      title={`Build ${id} of ${image}`}
      trail={
        <>
          <Link to="/images" activeOptions={{ exact: true }}>
            Images
          </Link>
          <Link to="/builds" activeOptions={{ exact: true }}>
            Builds
          </Link>
        </>
      }
      status={<StateBadge state={state} />}
      summary={
        <>
          {build.cause} On {build.host} · <Moment at={build.created_at} />
          {started_at && (
            <>
              {" · "}
              <Elapsed from={started_at} to={build.finished_at} />
            </>
          )}
        </>
      }
      actions={
        <>
          {hasEnded(state) ? (
            <ActionButton
              variant="default"
              whyNot={whyNot.create}
              loading={starting.isPending}
              onClick={() =>
                starting.mutate({ image, recordings: build.recordings.map(({ id }) => id) })
              }
            >
              Build again
            </ActionButton>
          ) : (
            <ConfirmButton
              label="Cancel build"
              question={`Cancel build ${id}?`}
              consequence="The campaigns that wait for it end too. What is compiled so far is kept."
              whyNot={whyNot.change(build.owner) ?? whyNotCancel(state)}
              action={() => unwrap(api.POST("/api/builds/{build_id}/cancel", { params }))}
            />
          )}
          {image_id && (
            <ButtonLink to="/images/$name/$digest" params={{ name: image, digest: image_id }}>
              See the image
            </ButtonLink>
          )}
        </>
      }
    >
      <ErrorNotice title="The build was not started" error={starting.error} />
      {build.step && <Notice tone="busy">{build.step}</Notice>}
      <Cause state={state} message={build.message} failure="The sources do not build" />
      {log_id !== null && (
        <Box display="grid" h="max(300px, 100vh - 215px)">
          <LogPanel
            logId={log_id}
            nameBoards={false}
            source={source}
            onSourceChange={(source) => navigate({ search: { source }, replace: true })}
            markedTime={undefined}
            onJump={undefined}
          />
        </Box>
      )}
      <IncludedRecordings recordings={build.recordings} />
    </Page>
  );
}
