// SPDX-License-Identifier: Apache-2.0
import { Button, Menu, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { ChevronDown, Download } from "lucide-react";
import { api, downloads } from "../api/client";
import { BundleDialog } from "../exhibits/BundleDialog";

const FILES = {
  "runs.csv": "Every metric of every run",
  "summary.csv": "The summary's figures",
  "results.json": "Both, with the campaign itself",
};

type Props = { campaignId: number; campaignName: string };

export function ResultsMenu({ campaignId, campaignName }: Props) {
  const [bundling, { open, close }] = useDisclosure();
  const path = { campaign_id: campaignId };
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button variant="default" leftSection={<Download />} rightSection={<ChevronDown />}>
            Download results
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {Object.entries(FILES).map(([file, contents]) => (
            <Menu.Item key={file} component="a" href={downloads.results(campaignId, file)} download>
              {file}
              <Text size="xs" c="dimmed">
                {contents}
              </Text>
            </Menu.Item>
          ))}
          <Menu.Item onClick={open}>
            Bundle…
            <Text size="xs" c="dimmed">
              Its tables and figures for a paper, with their data
            </Text>
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {bundling && (
        <BundleDialog
          name={campaignName}
          request={(query) =>
            api.GET("/api/campaigns/{campaign_id}/bundle.zip", {
              params: { path, query },
              parseAs: "blob",
            })
          }
          onClose={close}
        />
      )}
    </>
  );
}
