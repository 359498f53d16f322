// SPDX-License-Identifier: Apache-2.0
import { Button, Menu, Text } from "@mantine/core";
import { ChevronDown, Download } from "lucide-react";
import { downloads } from "../api/client";

const FILES = {
  "runs.csv": "Every metric of every run",
  "summary.csv": "The summary's figures",
  "results.json": "Both, with the campaign itself",
};

export function ResultsMenu({ campaignId }: { campaignId: number }) {
  return (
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
      </Menu.Dropdown>
    </Menu>
  );
}
