// SPDX-License-Identifier: Apache-2.0
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { Tone } from "../api/states";
import { formatNumber } from "../format/units";
import { CopyIcon, Hash } from "../ui/copying";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { Badge } from "../ui/labels";
import { Columns, Panel } from "../ui/Panel";
import { EventLink, useInspection } from "./inspection";
import { recordingQueries } from "./queries";
import { RunFindings } from "./RunFindings";
import type { Verdict } from "./types";

const SIGNATURES: Record<Verdict["signature"]["state"], [Tone, string, string]> = {
  unsigned: ["muted", "unsigned", "Nobody vouches for these bytes."],
  trusted: ["good", "signed by this lab", "The bytes are as this lab's key signed them."],
  unknown_key: [
    "warn",
    "signed by an unknown key",
    "The bytes are as that key signed them, but it is not this lab's.",
  ],
  invalid: ["bad", "bad signature", "The bytes or the signature have changed since it was signed."],
};

export function VerdictBadges({ verdict: { sound, signature } }: { verdict: Verdict }) {
  const [tone, state] = SIGNATURES[signature.state];
  return (
    <>
      <Badge tone={sound ? "good" : "bad"}>{sound ? "sound" : "not sound"}</Badge>{" "}
      <Badge tone={tone}>{state}</Badge>
    </>
  );
}

const FINDINGS: Column<Verdict["findings"][number]>[] = [
  {
    header: "Severity",
    narrow: true,
    cell: ({ severity }) => <Badge tone={severity === "error" ? "bad" : "warn"}>{severity}</Badge>,
  },
  { header: "Finding", cell: ({ message }) => message },
  { header: "Times", numeric: true, cell: ({ count }) => formatNumber(count) },
  {
    header: "First",
    numeric: true,
    cell: ({ event }) => event !== null && <EventLink index={event} />,
  },
];

export function SoundnessTab({ verdict }: { verdict: UseQueryResult<Verdict> }) {
  const labKey = useQuery(recordingQueries.signingKey());
  const listing = useQuery(recordingQueries.listing(useInspection().id)).data;
  return (
    <Loaded query={verdict}>
      {({ findings, checked, signature: { state, key } }) => (
        <Columns>
          {listing?.run && <RunFindings name={listing.name} run={listing.run} />}
          <Panel title="Findings">
            <DataTable
              label="Findings"
              rows={findings}
              columns={FINDINGS}
              empty={<Empty>The checks found nothing amiss.</Empty>}
            />
          </Panel>
          <Panel title="Signature">
            <Facts
              facts={[
                ["State", SIGNATURES[state][2]],
                ["Signer's key", key ? <Hash key={key} hash={key} /> : "None"],
              ]}
            />
          </Panel>
          <Panel title="What was checked">
            <ul>
              {checked.map((check) => (
                <li key={check}>{check}</li>
              ))}
            </ul>
          </Panel>
          <Panel
            title="This lab's public key"
            note="Ed25519"
            actions={labKey.data && <CopyIcon text={labKey.data.pem} label="Copy the key as PEM" />}
            padded
          >
            <Loaded query={labKey}>
              {({ hex, pem }) => (
                <>
                  <code>{hex}</code>
                  <pre className="muted">{pem}</pre>
                </>
              )}
            </Loaded>
          </Panel>
        </Columns>
      )}
    </Loaded>
  );
}
