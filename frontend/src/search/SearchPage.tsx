// SPDX-License-Identifier: Apache-2.0
import { TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { Search } from "lucide-react";
import { api } from "../api/client";
import type { Matches } from "../api/generated";
import { paging, read } from "../api/queries";
import { formatNumber } from "../format/units";
import { MentionList } from "../overview/MentionList";
import { useAddress } from "../shell/useAddress";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Pager } from "../ui/Pager";
import { Panel } from "../ui/Panel";
import { SEARCHED, type Searched } from "./address";

const route = getRouteApi("/lab/search");
const TYPING_MS = 200;

export function SearchPage() {
  const { view, go, move } = useAddress(route.useSearch(), route.useNavigate());
  const { q = "", only, page = 1 } = view;
  const [words] = useDebouncedValue(q.trim(), TYPING_MS);
  const query = { q: words, ...(only && { subject: only, ...paging(page) }) };
  const found = useQuery({
    ...read(["search", query], () => api.GET("/api/search", { params: { query } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const group = ({ subject, items, total }: Matches) => (
    <Panel
      key={subject}
      title={SEARCHED[subject as Searched]}
      note={formatNumber(total)}
      actions={
        !only &&
        total > items.length && (
          <Link to="/search" search={{ q, only: subject as Searched }}>
            All {formatNumber(total)} {subject}s
          </Link>
        )
      }
    >
      <MentionList mentions={items} />
      {only && <Pager page={page} total={total} onChange={(page) => go({ page })} />}
    </Panel>
  );
  return (
    <Page
      title="Search"
      summary={only && `Only ${only}s`}
      actions={
        only && (
          <Link to="/search" search={{ q }} activeOptions={{ exact: true }}>
            Search everything
          </Link>
        )
      }
    >
      <TextInput
        id="search-words"
        type="search"
        size="sm"
        aria-label="Search the lab"
        placeholder="A name, an id, a state, a board, level=9, or words from an error"
        leftSection={<Search />}
        maxLength={200}
        autoFocus
        value={q}
        onChange={({ target }) => move({ q: target.value || undefined, page: undefined })}
      />
      <Loaded query={found}>
        {(groups) =>
          groups.length > 0 ? (
            groups.map(group)
          ) : (
            <Panel>
              <Empty>
                {words && !found.isPlaceholderData
                  ? "Nothing has all of these words."
                  : "This looks through boards, campaigns, runs, recordings, imported traces, images, reports and schedules."}
              </Empty>
            </Panel>
          )
        }
      </Loaded>
    </Page>
  );
}
