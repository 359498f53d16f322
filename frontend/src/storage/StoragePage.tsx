// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import type { Storage } from "../api/generated";
import { formatBytes } from "../format/units";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Columns, Panel } from "../ui/Panel";
import { CleanupPanel } from "./CleanupPanel";
import { PinsPanel } from "./PinsPanel";
import { PolicyPanel } from "./PolicyPanel";
import { storageQueries } from "./queries";

export function StoragePage() {
  return (
    <Page title="Storage" summary="Clean-up takes files and images. Runs and their metrics stay.">
      <Loaded query={useQuery(storageQueries.storage())}>
        {(storage) => (
          <>
            {storage.too_full && (
              <Notice tone="bad" title="No runs start">
                {storage.too_full}
              </Notice>
            )}
            <Columns>
              <Usage storage={storage} />
              <PolicyPanel policy={storage.policy} />
            </Columns>
            <CleanupPanel initial={storage.policy?.rules} />
          </>
        )}
      </Loaded>
      <PinsPanel />
    </Page>
  );
}

function Usage({ storage }: { storage: Storage }) {
  const { disk_bytes, free_bytes, reserve_bytes, stored_bytes } = storage;
  const size = (kind: string) => formatBytes(stored_bytes[kind] ?? 0);
  return (
    <Panel title="Disk" note={`${formatBytes(free_bytes)} free of ${formatBytes(disk_bytes)}`}>
      <Facts
        facts={[
          ["Campaigns' files", size("campaign")],
          ["Imported traces", size("import")],
          ["Imported recordings", size("recording")],
          ["Images", size("image")],
          ["Boards' logs", size("board")],
          ["Unused uploads", size("unused")],
          ["Kept free for the database", formatBytes(reserve_bytes)],
        ]}
      />
    </Panel>
  );
}
