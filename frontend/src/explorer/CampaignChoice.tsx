// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import { liveKey, read } from "../api/queries";
import { Choices } from "./Choices";

const LISTED = 200;

const recent = read(liveKey("campaigns", null, "recent"), () =>
  api.GET("/api/campaigns", { params: { query: { limit: LISTED } } }),
);

/** An older campaign than those listed is added by its number. */
function byNumber(typed: string) {
  const value = /^#?([1-9]\d{0,8})$/.exec(typed.trim())?.[1];
  return value ? { value, label: `Campaign #${value}` } : undefined;
}

type Props = { chosen: number[]; onChange: (campaigns: number[]) => void };

export function CampaignChoice({ chosen, onChange }: Props) {
  const campaigns = useQuery(recent).data?.items ?? [];
  return (
    <Choices
      label="Campaigns"
      placeholder="Add by name or number…"
      chosen={chosen.map(String)}
      options={campaigns.map(({ id, name }) => ({ value: String(id), label: `${name} #${id}` }))}
      unlisted={(typed) =>
        chosen.includes(Number(byNumber(typed)?.value)) ? undefined : byNumber(typed)
      }
      nameOf={(id) => `Campaign #${id}`}
      onChange={(ids) => onChange(ids.map(Number))}
    />
  );
}
