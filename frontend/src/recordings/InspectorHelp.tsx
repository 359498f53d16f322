// SPDX-License-Identifier: Apache-2.0
import { Modal, SimpleGrid } from "@mantine/core";
import { KeyCaps } from "../timeline/KeyHelp";
import { Facts } from "../ui/Facts";

const KEYS: [string, string[]][] = [
  ["Next, previous row", ["↓", "↑", "j", "k"]],
  ["By a page", ["PgDn", "PgUp"]],
  ["First, last row", ["Home", "End", "g", "G"]],
  ["Filter; clear it", ["f", "c"]],
  ["Find; next, previous", ["/", "n", "N"]],
  ["Fold or unfold polls", ["u"]],
  ["From a field to the table", ["Esc"]],
  ["Zoom the timeline", ["w", "s", "wheel"]],
  ["Pan it", ["a", "d", "drag"]],
  ["Zoom to a bar", ["double-click"]],
  ["See it all", ["0"]],
];

const WORDS: [string, string][] = [
  ["sdcmd", "Part of a register's name, a source location or a mark"],
  ["reg:SDCMD", "That register exactly"],
  ["write", "A kind of event"],
  ["0x8017", "A value or an offset"],
  ["FIELD=VALUE", "A bit field that has this value"],
  ["-poll", "Any of these, negated"],
  ["a b", "Up to 8 words, which must all match"],
  ["#1234", "In Find only: goes to that event"],
];

export function InspectorHelp({ opened, onClose }: { opened: boolean; onClose: () => void }) {
  return (
    <Modal
      {...{ opened, onClose }}
      size={860}
      title="Keys, and the words that Filter and Find take"
      closeButtonProps={{ "aria-label": "Close" }}
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing={0} style={{ alignItems: "start" }}>
        <Facts facts={KEYS.map(([does, keys]) => [does, <KeyCaps key={does} keys={keys} />])} />
        <Facts facts={WORDS} />
      </SimpleGrid>
    </Modal>
  );
}
