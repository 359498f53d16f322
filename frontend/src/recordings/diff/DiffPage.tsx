// SPDX-License-Identifier: Apache-2.0
import { Checkbox, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { ArrowLeftRight } from "lucide-react";
import { SettledText } from "../../forms/settled";
import { useAddress } from "../../shell/useAddress";
import { ButtonLink } from "../../ui/buttons";
import { LoadedPage } from "../../ui/LoadedPage";
import { Badge } from "../../ui/labels";
import { Notice, Warnings } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import type { DiffView } from "../address";
import { recordingQueries } from "../queries";
import { RecordingsTrail } from "../RecordingsTrail";
import { Alignment } from "./Alignment";

const route = getRouteApi("/lab/recordings/$id/diff/$other");

export function DiffPage() {
  const { id: a, other: b } = route.useParams();
  const address = useAddress(route.useSearch(), route.useNavigate());
  const { ignore, exact } = address.view;
  const question = { a, b, ignore, exact };
  const diff = useQuery(recordingQueries.diff(question));
  const left = useQuery(recordingQueries.listing(a)).data;
  const right = useQuery(recordingQueries.listing(b)).data;
  const compareBy = (options: DiffView) =>
    address.go({ ...options, at: undefined, row: undefined });
  const same = diff.data?.same;

  return (
    <Page
      title={left && right ? `${left.name} against ${right.name}` : "Two recordings"}
      trail={<RecordingsTrail />}
      status={
        diff.data && <Badge tone={same ? "good" : "bad"}>{same ? "same" : "different"}</Badge>
      }
      actions={
        <>
          <SettledText
            aria-label="More volatile registers"
            placeholder="More volatile registers: SDEDM, SDHSTS"
            w={270}
            spellCheck={false}
            value={ignore?.join(", ") ?? ""}
            onSettle={(text) => compareBy({ ignore: text.match(/[^\s,]+/g) ?? undefined })}
          />
          <Checkbox
            size="xs"
            label="Exact"
            title="Also compares data words, addresses, volatile registers and dumps"
            checked={!!exact}
            onChange={() => compareBy({ exact: !exact || undefined })}
          />
          <ButtonLink
            variant="default"
            leftSection={<ArrowLeftRight />}
            to="/recordings/$id/diff/$other"
            params={{ id: b, other: a }}
            search={{ ignore, exact }}
          >
            Swap
          </ButtonLink>
        </>
      }
    >
      <LoadedPage query={diff}>
        {(diff) => (
          <>
            <Notice tone={diff.same ? "good" : "bad"}>
              {diff.explanation}
              {diff.ignored.length > 0 && (
                <Text c="dimmed">Ignored: {diff.ignored.join(" · ")}</Text>
              )}
            </Notice>
            <Warnings warnings={diff.warnings} />
            {left && right && <Alignment sides={[left, right]} {...{ question, diff, address }} />}
          </>
        )}
      </LoadedPage>
    </Page>
  );
}
