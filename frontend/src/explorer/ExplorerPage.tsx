// SPDX-License-Identifier: Apache-2.0
import { Box } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { AnswerView } from "../exhibits/AnswerView";
import { DownloadMenu } from "../exhibits/DownloadMenu";
import { Contents } from "../exhibits/ExhibitPanel";
import { nameFrom } from "../exhibits/names";
import { frozenRuns, liveRuns, resultQueries } from "../exhibits/queries";
import { AddToReport } from "../reports/AddToReport";
import { reportQueries } from "../reports/queries";
import { useAddress } from "../shell/useAddress";
import { Empty } from "../ui/Empty";
import { Loading } from "../ui/Loaded";
import { LoadedFigures } from "../ui/LoadedFigures";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import type { ExplorerView } from "./address";
import { CampaignChoice } from "./CampaignChoice";
import { Controls } from "./Controls";
import { EditedItem } from "./EditedItem";
import { lacking } from "./edits";
import { type Exhibit, exhibitIn, searchFor, UNEDITED } from "./exhibit";
import { runsText } from "./options";

const route = getRouteApi("/lab/results");

/** The report's item that the address names, if any. */
function useEdited({ report: reportId, item: itemId }: ExplorerView) {
  const named = reportId !== undefined && itemId !== undefined;
  const {
    data: report,
    error,
    isLoading,
  } = useQuery({ ...reportQueries.one(reportId ?? 0), enabled: named });
  const item = report?.items.find(({ id }) => id === itemId);
  const gone =
    named && report && !item ? new Error(`${report.name} no longer has this item.`) : null;
  return { edited: report && item && { report, item }, error: error ?? gone, isLoading };
}

export function ExplorerPage() {
  const { view, go } = useAddress<ExplorerView>(route.useSearch(), route.useNavigate());
  const { campaigns = [] } = view;
  const { edited, ...editedQuery } = useEdited(view);
  const frozen = campaigns.length === 0 ? edited?.item : undefined;
  const runs = frozen ? frozenRuns(frozen) : liveRuns(campaigns);
  const hasRuns = !!frozen || campaigns.length > 0;

  const surveyed = useQuery({
    ...resultQueries.survey(runs),
    enabled: hasRuns,
    placeholderData: keepPreviousData,
  });
  const survey = hasRuns ? surveyed.data : undefined;
  const exhibit = exhibitIn(view, edited?.item.exhibit ?? survey?.suggested ?? null);
  const needed =
    survey?.metrics.length === 0 && exhibit.kind !== "trace"
      ? "No run of these has passed with a metric yet."
      : lacking(exhibit);
  const askable = !!survey && !needed;
  const answered = useQuery({
    ...resultQueries.answer(runs, exhibit),
    enabled: askable && !surveyed.isPlaceholderData,
    placeholderData: keepPreviousData,
  });
  const answer = askable ? answered.data : undefined;
  const question = { source: runs.source, exhibit };

  const onChange = (exhibit: Exhibit) => go({ ...searchFor(exhibit), cells: undefined });
  // Other campaigns altogether may have none of these metrics, so they start afresh.
  const choose = (chosen: number[]) =>
    go({
      ...(chosen.length === 0 && !edited && UNEDITED),
      campaigns: chosen.length > 0 ? chosen : undefined,
    });

  return (
    <Page
      title="Results"
      trail={
        edited && (
          <>
            <Link to="/reports" activeOptions={{ exact: true }}>
              Reports
            </Link>
            <Link to="/reports/$id" params={{ id: edited.report.id }}>
              {edited.report.name}
            </Link>
          </>
        )
      }
      summary={survey ? runsText(survey) : "Tables and figures from campaigns' runs."}
    >
      <ErrorNotice error={editedQuery.error} />
      {edited && <EditedItem {...edited} question={question} onCampaigns={choose} />}
      <Panel>
        <Controls
          source={!frozen && <CampaignChoice chosen={campaigns} onChange={choose} />}
          editing={survey && { exhibit, survey, onChange }}
          answer={answer}
        />
      </Panel>
      <Panel
        title={answer?.title}
        note={answer && <Contents answer={answer} />}
        actions={
          answer && (
            <>
              <AddToReport question={question} title={answer.title} />
              <DownloadMenu
                item={{ ...question, name: edited?.item.name ?? nameFrom(answer.title) }}
              />
            </>
          )
        }
      >
        {askable ? (
          <LoadedFigures query={answered}>
            {(answer) => <AnswerView answer={answer} runs={runs} />}
          </LoadedFigures>
        ) : hasRuns && surveyed.error ? (
          <Box p={14}>
            <ErrorNotice error={surveyed.error} onRetry={surveyed.refetch} />
          </Box>
        ) : surveyed.isLoading || editedQuery.isLoading ? (
          <Loading />
        ) : (
          <Empty>{survey ? needed : "Choose one or more campaigns."}</Empty>
        )}
      </Panel>
    </Page>
  );
}
