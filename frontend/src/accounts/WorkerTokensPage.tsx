// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import { Page } from "../ui/Page";
import { accountQueries } from "./queries";
import { TokenPanel } from "./TokenPanel";

export function WorkerTokensPage() {
  return (
    <Page title="Worker tokens" summary="The lab that boardyard up starts needs none.">
      <TokenPanel
        title="Lab hosts' tokens"
        note="Each acts only for its own host"
        noun="Host"
        example="bench-2"
        advice={(host) => `On ${host}, set BOARDYARD_WORKER_TOKEN to this.`}
        consequence="A host that uses it goes offline, and its running attempts are lost."
        tokens={useQuery(accountQueries.workerTokens())}
        create={(name) => unwrap(api.POST("/api/worker-tokens", { body: { name } }))}
        revoke={(token_id) =>
          unwrap(api.DELETE("/api/worker-tokens/{token_id}", { params: { path: { token_id } } }))
        }
      />
    </Page>
  );
}
